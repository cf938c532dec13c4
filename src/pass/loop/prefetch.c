/* Software prefetch of what the hardware cannot predict: elements behind an index array, or a row
 * apart. It asks only for what a later iteration will certainly touch, so the subscripts that it
 * evaluates are ones that the loop evaluates too. */
#include "il/polynomial.h"
#include "rewrite/counted.h"
#include "rewrite/repeat/builtin.h"

enum { DISTANCE };

typedef struct {
    const Counted *loop;
    Effects effects; /* of the body */
    ExprList elements;
} Wanted;

static bool is_irregular(const Counted *loop, const Expr *element)
{
    int rank = element->operands.count - 1;
    for (int i = 0; i < rank; i++) {
        const Expr *subscript = unit_subscript(loop->unit, element, i);
        Polynomial sum = polynomial_of_difference(loop->unit, subscript, NULL);
        if (polynomial_take(&sum, loop->counter) && i < rank - 1)
            return true;
        for (int k = 0; k < sum.terms.count; k++) {
            const Expr *atom = expr_strip(sum.terms.items[k].atom);
            bool jumps = atom->kind == EXPR_ELEMENT ||
                         (atom->kind == EXPR_BINARY && atom->as.op == OP_MULTIPLY);
            if (jumps && expr_mentions(atom, loop->counter))
                return true;
        }
    }
    return false;
}

static bool find_element(const Expr *expr, void *context)
{
    Wanted *wanted = context;
    const Counted *loop = wanted->loop;
    if (expr->kind != EXPR_ELEMENT || !type_is_scalar(expr->type) || !is_irregular(loop, expr) ||
        rewrite_uses_local(loop->body, expr) ||
        !rewrite_address_is_fixed(loop->unit, &wanted->effects, expr))
        return true;
    for (int i = 0; i < wanted->elements.count; i++)
        if (expr_equal(wanted->elements.items[i], expr))
            return false;
    VECTOR_PUSH(loop->arena, &wanted->elements, expr);
    return false;
}

static const Stmt *request(const Counted *loop, const Expr *element, int64_t distance)
{
    Arena *arena = loop->arena;
    const Expr *ahead =
        build_offset(arena, build_variable(arena, loop->counter), distance * loop->step);
    return builtin_prefetch(
        arena, build_unary(arena, OP_ADDRESS,
                           rewrite_substitute_expr(arena, element, loop->counter, ahead)));
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    const Refusal *refusal = builtin_prefetch_obstacle(site);
    if (refusal)
        return (Verdict){.refusal = refusal};
    Counted loop = counted_loop(context, site, COUNTED_TO_RESHAPE);
    if (loop.refusal)
        return (Verdict){.refusal = loop.refusal};
    Arena *arena = loop.arena;
    Wanted wanted = {&loop, effects_of_stmt(loop.unit, loop.body), {0}};
    rewrite_walk_certain(loop.body, find_element, &wanted);
    if (!wanted.elements.count)
        return rewrite_nothing_to_do(site, "has no access that the hardware prefetcher would miss");
    int64_t distance = args->values[DISTANCE].integers[0];
    StmtList requests = {0}, items = {0}, body = stmt_items(arena, loop.body);
    const char *names = NULL;
    for (int i = 0; i < wanted.elements.count; i++) {
        VECTOR_PUSH(arena, &requests, request(&loop, wanted.elements.items[i], distance));
        names = rewrite_list(arena, names, expr_describe(arena, wanted.elements.items[i]));
    }
    const Expr *left = build_difference(arena, counted_trips(&loop), counted_iteration(&loop));
    VECTOR_PUSH(arena, &items,
                build_if(arena,
                         build_binary(arena, OP_GREATER, left, build_integer(arena, distance)),
                         rewrite_block(arena, &requests), NULL));
    rewrite_append(arena, &items, &body);
    return pass_accept(site, rewrite_with_body(arena, site->stmt, &items), "prefetched %s", names);
}

const Pass pass_prefetch = {
    .name = "prefetch",
    .summary = "prefetch elements that are accessed through an index array or with a long stride",
    .reach = REACH_INNERMOST,
    .parameters = {{"distance", ARGUMENT_INTEGER, "16", 1, 4096, NULL, "iterations ahead"}},
    .before = "for (i = 0; i < n; i++)\n    sum += x[index[i]];",
    .after = "for (i = 0; i < n; i++) {\n    if (n - i > 16)\n"
             "        __builtin_prefetch(&x[index[i + 16]]);\n    sum += x[index[i]];\n}",
    .propose = propose,
};
