/* A binary search waits for one element before it knows the next. This asks for each element that
 * the next step may look at, while the current one is on its way.
 *
 * The addresses are computed in unsigned integers from variables alone, so nothing can trap or
 * overflow, and a prefetch of a wrong address does no harm. */
#include "rewrite/repeat/builtin.h"
#include "rewrite/repeat/steady.h"
#include "rewrite/values.h"

static const Type type_address = {
    .kind = TYPE_INTEGER, .size = sizeof(void *), .is_unsigned = true};
static const Type type_pointer = {
    .kind = TYPE_POINTER, .size = sizeof(void *), .element = &type_void};

typedef struct {
    const Unit *unit;
    Arena *arena;
    Position start;
    const Expr *probe; /* the element that the test looks at */
    StmtList between;  /* from the end of the branch around to its start */
    StmtList requests;
} Searching;

static bool find_probe(const Expr *expr, void *context)
{
    Searching *searching = context;
    if (!searching->probe && expr->kind == EXPR_ELEMENT && expr->operands.count == 2 &&
        expr->type->size && steady_is_invariant(&searching->start, expr->operands.items[0]) &&
        !steady_is_invariant(&searching->start, expr->operands.items[1]))
        searching->probe = expr;
    return true;
}

/* The subscript in arithmetic that wraps; NULL unless it is made of variables and constants. */
static const Expr *wrapping(const Searching *searching, const Expr *expr)
{
    Arena *arena = searching->arena;
    expr = expr_strip(expr);
    const Expr *const *operands = expr->operands.items;
    int64_t value = 0;
    if (expr->type->kind != TYPE_INTEGER)
        return NULL;
    if (expr->kind == EXPR_CONVERT)
        return wrapping(searching, operands[0]);
    if (expr->kind == EXPR_INTEGER || expr->kind == EXPR_VARIABLE)
        return can_speculate(searching->unit, expr) ? build_convert(arena, &type_address, expr)
                                                    : NULL;
    if (expr->kind != EXPR_BINARY)
        return NULL;
    const bool is_by_number = expr_constant(operands[1], &value) && value > 0 && value < 32;
    const Expr *left = wrapping(searching, operands[0]);
    const Expr *right =
        is_by_number ? build_integer(arena, value) : wrapping(searching, operands[1]);
    const bool is_total =
        expr->as.op <= OP_MULTIPLY ||
        (is_by_number && (expr->as.op == OP_DIVIDE || expr->as.op == OP_SHIFT_RIGHT));
    return left && right && is_total ? build_binary(arena, expr->as.op, left, right) : NULL;
}

static void request_after(Searching *searching, const Stmt *branch)
{
    Arena *arena = searching->arena;
    const Stmt *bare = branch ? stmt_unwrap(branch) : NULL;
    if (bare && bare->kind == STMT_IF) {
        request_after(searching, bare->as.branch.then);
        request_after(searching, bare->as.branch.otherwise);
        return;
    }
    StmtList items = branch ? stmt_items(arena, branch) : (StmtList){0};
    if (!branch || effects_of_stmt(searching->unit, branch).jump)
        return;
    items.capacity = 0;
    rewrite_append(arena, &items, &searching->between);
    const Expr *subscript = searching->probe->operands.items[1];
    const Expr *next = values_rewind(searching->unit, &items, subscript);
    const Expr *from = wrapping(searching, subscript),
               *to = next ? wrapping(searching, next) : NULL;
    if (!from || !to || expr_equal(from, to))
        return;
    const Expr *here =
        build_convert(arena, &type_address, build_unary(arena, OP_ADDRESS, searching->probe));
    const Expr *way = build_product(arena, build_difference(arena, to, from),
                                    build_integer(arena, searching->probe->type->size));
    VECTOR_PUSH(
        arena, &searching->requests,
        builtin_prefetch(arena, build_convert(arena, &type_pointer, build_sum(arena, here, way))));
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    (void)args;
    Arena *arena = site->unit->arena;
    const Stmt *loop = site->stmt;
    const Refusal *refusal = builtin_prefetch_obstacle(site);
    refusal = refusal ? refusal : steady_obstacle(site);
    if (refusal)
        return (Verdict){.refusal = refusal};
    const StmtList items = stmt_items(arena, stmt_child(loop, stmt_child_count(loop) - 1));
    for (int i = 0; i < items.count && !(loop->kind == STMT_WHILE && loop->as.repeat.next); i++) {
        if (items.items[i]->kind != STMT_IF || items.items[i]->is_directed ||
            !effects_expr_is_pure(site->unit, items.items[i]->as.branch.condition))
            continue;
        Searching searching = {site->unit, arena, .start = steady_start(context, site)};
        const StmtList before = rewrite_slice(&items, 0, i),
                       rest = rewrite_slice(&items, i, items.count);
        searching.between = rewrite_slice(&items, i + 1, items.count);
        rewrite_append(arena, &searching.between, &before);
        rewrite_walk_certain(items.items[i], find_probe, &searching);
        if (searching.probe)
            request_after(&searching, items.items[i]);
        if (searching.requests.count < 2)
            continue;
        StmtList body = before;
        rewrite_append(arena, &body, &searching.requests);
        rewrite_append(arena, &body, &rest);
        return pass_accept(site, rewrite_with_body(arena, loop, &body),
                           "prefetched what may follow %s", expr_describe(arena, searching.probe));
    }
    return pass_refuse(site, loop->span, "nothing-to-do",
                       "this loop is no search whose test decides where it looks next");
}

const Pass pass_prefetch_search = {
    .name = "prefetch-search",
    .summary = "prefetch both elements that the next step of a binary search may look at",
    .reach = REACH_INNERMOST,
    .before = "mid = (low + high) / 2;\nif (a[mid] > x) high = mid; else low = mid;",
    .after =
        "mid = (low + high) / 2;\n__builtin_prefetch(&a[(low + mid) / 2]);\n"
        "__builtin_prefetch(&a[(mid + high) / 2]);\nif (a[mid] > x) high = mid; else low = mid;",
    .takes_any_loop = true,
    .propose = propose,
};
