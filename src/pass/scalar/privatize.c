/* Privatization: a scalar or a small array moves into a loop's body if each iteration writes what
 * it reads of it, and nothing reads it afterwards. */
#include "effects/liveness.h"
#include "rewrite/counted.h"

enum { LARGEST_ARRAY_BYTES = 32 * 1024 };

/* The loops around an access, within the body. */
typedef VECTOR(const Loop *) Loops;

typedef struct {
    const Expr *element;
    Loops loops;
} Store;

typedef struct {
    const Counted *loop;
    const Symbol *array;
    Effects effects; /* of the body */
    Loops loops;
    VECTOR(Store) stores; /* that have certainly run, for the values of their loops so far */
    int elements;
    bool is_covered;
} Coverage;

static const Loop *counting(const Loops *loops, const Expr *subscript)
{
    for (int i = 0; i < loops->count; i++)
        if (loops->items[i]->counter == expr_variable(subscript))
            return loops->items[i];
    return NULL;
}

static bool is_fixed(const Coverage *coverage, const Expr *expr)
{
    return effects_leave_alone(coverage->loop->unit, &coverage->effects, expr);
}

static bool have_same_range(const Coverage *coverage, const Loop *a, const Loop *b)
{
    const Expr *bounds[][2] = {{a->first, b->first}, {a->limit, b->limit}, {a->step, b->step}};
    for (size_t i = 0; i < G_N_ELEMENTS(bounds); i++)
        if (!expr_equal(bounds[i][0], bounds[i][1]) || !is_fixed(coverage, bounds[i][0]))
            return false;
    return a->compare == b->compare && type_equal(a->counter->type, b->counter->type);
}

static bool is_open(const Coverage *coverage, const Loop *loop)
{
    for (int i = 0; i < coverage->loops.count; i++)
        if (coverage->loops.items[i] == loop)
            return true;
    return false;
}

/* Each subscript is the same fixed value, or the same counter of a loop that is still running, or
 * has gone through the range of a finished loop that the reader's loop goes through. */
static bool covers(const Coverage *coverage, const Store *store, const Expr *read)
{
    int finished = 0, matched = 0;
    for (int i = 0; i < store->loops.count; i++)
        finished += !is_open(coverage, store->loops.items[i]);
    SymbolList used = {0};
    for (int i = 1; i < read->operands.count; i++) {
        const Expr *written = store->element->operands.items[i], *wanted = read->operands.items[i];
        const Loop *writer = counting(&store->loops, written);
        const Loop *reader = counting(&coverage->loops, wanted);
        if (!writer || is_open(coverage, writer)) {
            if (!expr_equal(written, wanted) || !(writer || is_fixed(coverage, written)))
                return false;
        } else if (!reader || symbol_list_has(&used, writer->counter) ||
                   !have_same_range(coverage, writer, reader)) {
            return false;
        } else {
            VECTOR_PUSH(coverage->loop->arena, &used, writer->counter);
            matched++;
        }
    }
    return matched == finished;
}

static bool is_element(const Coverage *coverage, const Expr *expr)
{
    return expr->kind == EXPR_ELEMENT &&
           expr_variable(expr->operands.items[0]) == coverage->array &&
           expr->operands.count - 1 == coverage->array->type->rank;
}

static bool check_read(const Expr *expr, void *context)
{
    Coverage *coverage = context;
    if (!is_element(coverage, expr))
        return true;
    bool is_covered = false;
    for (int i = 0; i < coverage->stores.count; i++)
        is_covered |= covers(coverage, &coverage->stores.items[i], expr);
    coverage->is_covered &= is_covered;
    coverage->elements++;
    return true;
}

static void check_assignment(Coverage *coverage, const Stmt *stmt)
{
    const Expr *target = expr_strip(stmt->as.assign.target);
    for (int i = 0; i < target->operands.count; i++)
        expr_walk(target->operands.items[i], check_read, coverage);
    expr_walk(stmt->as.assign.value, check_read, coverage);
    Store store = {target, {.count = coverage->loops.count}};
    if (store.loops.count)
        store.loops.items =
            (const Loop **)arena_copy(coverage->loop->arena, (const void *)coverage->loops.items,
                                      sizeof(const Loop *) * (size_t)store.loops.count);
    VECTOR_PUSH(coverage->loop->arena, &coverage->stores, store);
    coverage->elements++;
}

static void check_coverage(Coverage *coverage, const Stmt *stmt)
{
    if (stmt->kind == STMT_ASSIGN && stmt->as.assign.op == OP_NONE &&
        is_element(coverage, expr_strip(stmt->as.assign.target))) {
        check_assignment(coverage, stmt);
        return;
    }
    for (int i = 0, count = stmt_expr_count(stmt); i < count; i++)
        expr_walk(stmt_expr(stmt, i), check_read, coverage);
    bool is_loop = stmt->kind == STMT_LOOP;
    if (is_loop) {
        Effects inside = effects_of_stmt(coverage->loop->unit, stmt->as.loop.body);
        coverage->is_covered &= !inside.jump && !effects_may_write(coverage->loop->unit, &inside,
                                                                   stmt->as.loop.counter);
        const Loop *own = arena_copy(coverage->loop->arena, &stmt->as.loop, sizeof *own);
        VECTOR_PUSH(coverage->loop->arena, &coverage->loops, own);
    }
    coverage->is_covered &= stmt->kind != STMT_WHILE && stmt->kind != STMT_SWITCH;
    int certain = coverage->stores.count;
    for (int i = 0, count = stmt_child_count(stmt); i < count; i++) {
        check_coverage(coverage, stmt_child(stmt, i));
        if (!is_loop && stmt->kind != STMT_BLOCK)
            coverage->stores.count = certain;
    }
    coverage->loops.count -= is_loop;
}

static bool is_small_array(const Type *type)
{
    if (type->kind != TYPE_ARRAY || !type->dimensions || !rewrite_can_hold(type->element))
        return false;
    int64_t bytes = type->element->size, extent = 0, lower = 0;
    for (int i = 0; i < type->rank; i++) {
        const Dimension *dimension = &type->dimensions[i];
        if (!dimension->extent || !expr_current_value(dimension->extent, &extent) ||
            !dimension->lower || !expr_current_value(dimension->lower, &lower) ||
            extent > LARGEST_ARRAY_BYTES || (bytes *= extent) > LARGEST_ARRAY_BYTES)
            return false;
    }
    return true;
}

static bool can_be_private(const Counted *loop, const Symbol *symbol)
{
    if (symbol == loop->counter || stmt_declares(loop->body, symbol) ||
        !rewrite_can_rename(loop->unit, loop->body, symbol))
        return false;
    if (rewrite_can_hold(symbol->type))
        return !liveness_reads_first(loop->unit, loop->body, symbol) &&
               !liveness_after(loop->site, symbol);
    if (!is_small_array(symbol->type) || !rewrite_is_confined(loop->site, symbol))
        return false;
    Coverage coverage = {loop, symbol, effects_of_stmt(loop->unit, loop->body), .is_covered = true};
    check_coverage(&coverage, loop->body);
    return coverage.is_covered &&
           coverage.elements == rewrite_count(loop->body, build_variable(loop->arena, symbol));
}

static bool find_counter(const Stmt *stmt, void *context)
{
    const Symbol **symbol = context;
    if (stmt->kind == STMT_LOOP && stmt->as.loop.counter == *symbol)
        *symbol = NULL;
    return true;
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    (void)args;
    Counted loop = counted_loop(context, site, COUNTED_ONLY);
    if (loop.refusal)
        return (Verdict){.refusal = loop.refusal};
    StmtList items = {0};
    const Stmt *body = loop.body;
    const char *names = NULL;
    for (int i = 0; i < loop.effects.writes.count; i++) {
        const Symbol *symbol = loop.effects.writes.items[i];
        stmt_walk(loop.body, find_counter, (void *)&symbol);
        if (!symbol || !can_be_private(&loop, symbol))
            continue;
        const Symbol *own = symbol_fresh(loop.arena, symbol->name, symbol->type);
        VECTOR_PUSH(loop.arena, &items, build_declare(loop.arena, own, NULL));
        body = stmt_rename(loop.arena, body, symbol, own);
        names = rewrite_list(loop.arena, names, symbol->name);
    }
    if (!names)
        return rewrite_nothing_to_do(site, "writes no variable that can be privatized");
    StmtList rest = stmt_items(loop.arena, body);
    rewrite_append(loop.arena, &items, &rest);
    return pass_accept(site, rewrite_with_body(loop.arena, site->stmt, &items), "privatized %s",
                       names);
}

const Pass pass_privatize = {
    .name = "privatize",
    .summary = "declare scalars and small arrays that live for one iteration inside the loop",
    .reach = REACH_EVERY_LOOP,
    .before = "for (i = 0; i < n; i++) {\n    t[0] = a[i];\n    t[1] = b[i];\n"
              "    c[i] = t[0] * t[1];\n}",
    .after =
        "for (i = 0; i < n; i++) {\n    double t_1[2];\n    t_1[0] = a[i];\n    t_1[1] = b[i];\n"
        "    c[i] = t_1[0] * t_1[1];\n}",
    .propose = propose,
};
