/* Strength reduction: the product of the counter and an invariant becomes a running sum. The sum
 * takes one step more than the product did, so it is kept in a type where that cannot overflow. */
#include "rewrite/counted.h"

typedef struct {
    const Counted *loop;
    ExprList products, values;
    StmtList starts, steps;
    const char *names;
} Reducing;

static const Expr *factor_of(const Counted *loop, const Expr *expr)
{
    const Type *type = expr->type;
    bool has_room = type->is_unsigned || type->size < type_long.size;
    if (expr->kind != EXPR_BINARY || expr->as.op != OP_MULTIPLY || !has_room ||
        !type_equal(type, loop->counter->type))
        return NULL;
    int side = expr_variable(expr->operands.items[1]) == loop->counter;
    const Expr *factor = expr->operands.items[!side];
    bool fits = expr_variable(expr->operands.items[side]) == loop->counter &&
                counted_is_invariant(loop, factor) && can_speculate(loop->unit, factor);
    return fits ? factor : NULL;
}

static const Expr *reduce(const Expr *expr, void *context)
{
    Reducing *reducing = context;
    const Counted *loop = reducing->loop;
    Arena *arena = loop->arena;
    const Expr *factor = factor_of(loop, expr);
    if (!factor)
        return NULL;
    for (int i = 0; i < reducing->products.count; i++)
        if (expr_equal(reducing->products.items[i], expr))
            return reducing->values.items[i];
    const Type *type = expr->type->is_unsigned ? expr->type : &type_long;
    const Symbol *sum = symbol_fresh(arena, "multiple", type);
    factor = build_convert(arena, type, factor);
    Stmt *step = rewrite_set(arena, sum,
                             build_product(arena, factor, build_integer(arena, ABS(loop->step))));
    step->as.assign.op = loop->step > 0 ? OP_ADD : OP_SUBTRACT;
    const Expr *value = build_convert(arena, expr->type, build_variable(arena, sum));
    VECTOR_PUSH(arena, &reducing->starts,
                build_declare(arena, sum, build_product(arena, factor, loop->first)));
    VECTOR_PUSH(arena, &reducing->steps, step);
    VECTOR_PUSH(arena, &reducing->products, expr);
    VECTOR_PUSH(arena, &reducing->values, value);
    reducing->names = rewrite_list(arena, reducing->names, expr_describe(arena, expr));
    return value;
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    (void)args;
    Counted loop = counted_loop(context, site, COUNTED_TO_RESHAPE);
    if (loop.refusal)
        return (Verdict){.refusal = loop.refusal};
    Reducing reducing = {.loop = &loop};
    StmtList items =
        stmt_items(loop.arena, stmt_map_exprs(loop.arena, loop.body, reduce, &reducing));
    if (!reducing.names)
        return rewrite_nothing_to_do(site, "does not multiply its counter by an invariant");
    rewrite_append(loop.arena, &items, &reducing.steps);
    VECTOR_PUSH(loop.arena, &reducing.starts, rewrite_with_body(loop.arena, site->stmt, &items));
    return pass_accept(site, rewrite_block(loop.arena, &reducing.starts), "made running sums of %s",
                       reducing.names);
}

const Pass pass_strength_reduce = {
    .name = "strength-reduce",
    .summary = "turn products of the counter into running sums",
    .reach = REACH_EVERY_LOOP,
    .before = "for (i = 1; i < n; i++)\n    a[i * m] = 0;",
    .after = "long multiple = m;\nfor (i = 1; i < n; i++) {\n    a[(int)multiple] = 0;\n"
             "    multiple += m;\n}",
    .propose = propose,
};
