/* Array contraction: a local array becomes a scalar if only one loop uses it, and each iteration
 * writes one element before it reads that one. */
#include "effects/liveness.h"
#include "rewrite/counted.h"

typedef struct {
    const Symbol *array;
    const Expr *element;
} Search;

static bool find_element(const Expr *expr, void *context)
{
    Search *search = context;
    if (expr->kind == EXPR_ELEMENT && expr_variable(expr->operands.items[0]) == search->array)
        search->element = expr;
    return !search->element;
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    (void)args;
    Counted loop = counted_loop(context, site, COUNTED_ONLY);
    const Refusal *refusal = loop.refusal ? loop.refusal : rewrite_obstacle(site->unit, loop.body);
    if (refusal)
        return (Verdict){.refusal = refusal};
    Arena *arena = loop.arena;
    Effects effects = effects_of_stmt(loop.unit, loop.body);
    const Stmt *body = loop.body;
    StmtList items = {0};
    const char *names = NULL;
    for (int i = 0; i < effects.writes.count; i++) {
        Search search = {.array = effects.writes.items[i]};
        stmt_walk_exprs(body, find_element, &search);
        if (search.array->type->kind != TYPE_ARRAY || !search.element ||
            !rewrite_can_hold(search.element->type) ||
            !rewrite_address_is_fixed(loop.unit, &effects, search.element) ||
            !rewrite_is_confined(site, search.array))
            continue;
        const Symbol *scalar = rewrite_temporary(arena, search.element, "value");
        const Stmt *contracted =
            rewrite_replace_equal(arena, body, search.element, build_variable(arena, scalar));
        if (stmt_mentions(contracted, search.array) ||
            liveness_reads_first(loop.unit, contracted, scalar))
            continue;
        body = contracted;
        VECTOR_PUSH(arena, &items, build_declare(arena, scalar, NULL));
        names = rewrite_list(arena, names, search.array->name);
    }
    if (!names)
        return rewrite_nothing_to_do(site,
                                     "fills no local array that only the same iteration reads");
    StmtList rest = stmt_items(arena, body);
    rewrite_append(arena, &items, &rest);
    return pass_accept(site, rewrite_with_body(arena, site->stmt, &items), "contracted %s", names);
}

const Pass pass_contract = {
    .name = "contract",
    .summary = "turn a temporary array that only one loop uses into a scalar",
    .reach = REACH_EVERY_LOOP,
    .before = "for (i = 0; i < n; i++) {\n    t[i] = a[i] + b[i];\n    c[i] = t[i] * t[i];\n}",
    .after = "for (i = 0; i < n; i++) {\n    double t_value;\n    t_value = a[i] + b[i];\n"
             "    c[i] = t_value * t_value;\n}",
    .propose = propose,
};
