/* A window that is clipped at the borders has a length of its own in each lane. It becomes a loop
 * over the offsets, which all lanes share, and the clipping becomes a mask:
 *
 *     for a = max(p - r, 1):min(p + r, n)      for offset = 0:2 * r
 *         ...                                      if p - r + offset >= 1 && p - r + offset <= n
 *                                                      a = p - r + offset;
 *
 * The guard makes sure that all are whole numbers, and that no window is empty. */
#include "matlab/vectorizer/lanes.h"

/* One end of a window. */
typedef struct {
    const Expr *moving, *border; /* the border may be NULL */
} Edge;

static Edge edge_of(const Lanes *lanes, const Expr *bound, const char *clip)
{
    const Expr *call = expr_strip(bound);
    const Builtin *builtin = builtin_of(lanes->unit, call);
    if (!builtin || !g_str_equal(builtin->name, clip) || builtin_argument_count(call) != 2)
        return (Edge){bound, NULL};
    const bool is_first_fixed = lanes_is_fixed(lanes, call->operands.items[1]);
    const Edge edge = {call->operands.items[1 + is_first_fixed],
                       call->operands.items[2 - is_first_fixed]};
    return lanes_is_fixed(lanes, edge.border) ? edge : (Edge){bound, NULL};
}

static void require_whole(Lanes *lanes, const Expr *value)
{
    if (lanes_require_class(lanes, value, NULL) != CLASS_DOUBLE || !lanes_cannot_fail(lanes, value))
        lanes_refuse(lanes, value->span, "uneven", "'%s' cannot be tested before the nest",
                     lanes_describe(lanes, value));
    lanes_value(lanes, value);
    checks_require_whole(&lanes->checks, value);
}

static void require_order(Lanes *lanes, const Expr *less, const Expr *more)
{
    if (less && more && !form_equal(less, more))
        checks_add(&lanes->checks, build_binary(lanes->arena, OP_LESS_EQUAL, less, more));
}

/* Windows start at 1 or later, so that no -0 can arise. */
static void require_windows(Lanes *lanes, const Loop *lane, Edge low, Edge high)
{
    Arena *arena = lanes->arena;
    const Expr *ends[] = {lane->first, lane->limit}, *one = build_integer(arena, 1);
    lanes->depth++;
    for (size_t i = 0; i < G_N_ELEMENTS(ends); i++) {
        const Expr *first = expr_substitute(arena, low.moving, lane->counter, ends[i]),
                   *last = expr_substitute(arena, high.moving, lane->counter, ends[i]);
        require_whole(lanes, first);
        require_whole(lanes, last);
        checks_add(&lanes->checks, code_test_small(arena, first));
        require_order(lanes, one, low.border ? low.border : first);
        require_order(lanes, first, high.border);
        require_order(lanes, low.border, last);
    }
    if (low.border)
        require_whole(lanes, low.border);
    if (high.border)
        require_whole(lanes, high.border);
    require_order(lanes, low.border, high.border);
    lanes->depth--;
}

const Stmt *windows_open(Lanes *lanes, const Stmt *stmt)
{
    Arena *arena = lanes->arena;
    const Loop *loop = &stmt->as.loop;
    const Edge low = edge_of(lanes, loop->first, "max"), high = edge_of(lanes, loop->limit, "min");
    const Symbol *center = lanes_linear_counter(lanes, low.moving);
    const Expr *reach = center ? lanes_distance(lanes, low.moving, high.moving) : NULL;
    if (!reach || !code_is_one(loop->step) || stmt->is_directed)
        return stmt;
    const Loop *lane = lanes->loops[lanes_counter(lanes, center)];
    require_windows(lanes, lane, low, high);
    /* A far longer window would be clipped to little, and most offsets would do nothing. */
    if (low.border || high.border)
        require_order(
            lanes, reach,
            build_binary(arena, OP_MULTIPLY, build_integer(arena, 2), code_trips(arena, lane)));
    const Expr *offset = checks_fresh(&lanes->checks, "offset");
    VECTOR_PUSH(arena, &lanes->changes.written, offset->as.symbol);
    const Expr *index = build_binary(arena, OP_ADD, low.moving, offset);
    StmtList items = {0};
    VECTOR_PUSH(arena, &items, build_assign(arena, build_variable(arena, loop->counter), index));
    for (int i = 0; i < stmt_child_count(loop->body); i++)
        VECTOR_PUSH(arena, &items, stmt_child(loop->body, i));
    const Stmt *body = build_sequence(arena, items.items, items.count);
    const Expr *after =
        low.border ? build_binary(arena, OP_GREATER_EQUAL, index, low.border) : NULL;
    const Expr *before =
        high.border ? build_binary(arena, OP_LESS_EQUAL, index, high.border) : NULL;
    if (after || before) {
        const Expr *one = after ? after : before;
        const Stmt *clipped = build_if(
            arena, after && before ? build_binary(arena, OP_AND, after, before) : one, body, NULL);
        body = build_sequence(arena, &clipped, 1);
    }
    return code_loop(arena, offset, build_integer(arena, 0), reach, body);
}
