/* presume: drops a test around an inner loop, behind a check that it holds every time.
 *
 *     for j: for l: if (a[j][l] != 0) for i: S    ->    if (no a[j][l] is 0) for j: for l: for i: S
 *
 * The test must read nothing that the nest writes, so it has the same outcomes ahead of the nest.
 * The check evaluates it only where the nest would. It costs one loop level less than the work. */
#include "model/needs.h"
#include "rewrite/rewrite.h"
#include "schedule/generate.h"

/* Whether the accesses that a statement makes itself change nothing, and read only what stays. The
 * variable `own`, if any, does not count. */
static bool reads_fixed_data(const ModelStatement *statement, const Symbol *own)
{
    for (int i = 0; i < statement->accesses.count; i++) {
        const Access *access = statement->accesses.items[i];
        const bool is_own = own && !access->array->is_pointee && !access->array->steps.count &&
                            expr_variable(access->array->base) == own;
        if (access->stmt == statement->stmt && access->array->is_written && !is_own)
            return false;
    }
    return true;
}

/* The scalar that the statement just before the branch computes from fixed data, or NULL. */
static const Symbol *set_before(const NestModel *model, const ModelStatement *branch)
{
    const ModelStatement *before =
        branch->index ? model->statements.items[branch->index - 1] : NULL;
    if (!before || before->depth != branch->depth || before->is_conditional ||
        model_common_depth(before, branch) != branch->depth || before->stmt->kind != STMT_ASSIGN)
        return NULL;
    const Symbol *symbol = rewrite_defined(before->stmt);
    const Expr *value = rewrite_stored(model->site.unit->arena, before->stmt);
    return symbol && type_is_arithmetic(symbol->type) && !expr_mentions(value, symbol) &&
                   effects_expr_is_pure(model->site.unit, value) && reads_fixed_data(before, symbol)
               ? symbol
               : NULL;
}

/* The branch's condition in a form that can be evaluated ahead of the nest, or NULL. */
static const Expr *early_condition(const NestModel *model, const ModelStatement *statement)
{
    const Unit *unit = model->site.unit;
    const Stmt *stmt = statement->stmt;
    if (stmt->kind != STMT_IF || !statement->depth || stmt->as.branch.otherwise ||
        !stmt_loop_depth(stmt) || !effects_expr_is_pure(unit, stmt->as.branch.condition))
        return NULL;
    const Symbol *own = set_before(model, statement);
    if (!reads_fixed_data(statement, own))
        return NULL;
    if (!own)
        return stmt->as.branch.condition;
    const Stmt *setting = model->statements.items[statement->index - 1]->stmt;
    return expr_substitute(
        unit->arena, stmt->as.branch.condition, own,
        build_convert(unit->arena, own->type, rewrite_stored(unit->arena, setting)));
}

typedef struct {
    Arena *arena;
    const Stmt *leave; /* a loop, once the outcome is known */
} Leaving;

static const Stmt *leave_early(const Stmt *stmt, void *context)
{
    const Leaving *leaving = context;
    if (stmt->kind != STMT_LOOP)
        return NULL;
    StmtList items = stmt_items(leaving->arena,
                                stmt_map(leaving->arena, stmt->as.loop.body, leave_early, context));
    VECTOR_PUSH(leaving->arena, &items, leaving->leave);
    return rewrite_with_body(leaving->arena, stmt, &items);
}

/* Loops over the statement's instances that clear the flag where the condition fails. */
static const Stmt *build_probe(NestModel *model, ModelStatement *statement, const Expr *condition,
                               const Symbol *flag)
{
    Arena *arena = model->site.unit->arena;
    const Stmt *branch = statement->stmt;
    statement->stmt = build_if(arena, rewrite_negate(arena, condition),
                               rewrite_set(arena, flag, build_boolean(arena, false)), NULL);
    Order order = {.model = model};
    VECTOR_PUSH(model->arena, &order.placements, order_source_placement(model, statement));
    const Stmt *loops = generate_loops(&order);
    statement->stmt = branch;
    if (model_refusal(model))
        return NULL;
    Stmt *jump = build_stmt(arena, STMT_JUMP);
    jump->as.jump.kind = JUMP_BREAK;
    const Expr *has_failed = build_unary(arena, OP_NOT, build_variable(arena, flag));
    return stmt_map(arena, loops, leave_early,
                    &(Leaving){arena, build_if(arena, has_failed, jump, NULL)});
}

static Verdict drop_test(NestModel *model, ModelStatement *statement, const Expr *condition)
{
    Arena *arena = model->site.unit->arena;
    needs_limit_sizes(model);
    const Symbol *flag = symbol_fresh(arena, "always_taken", &type_boolean);
    const Stmt *branch = statement->stmt, *probe = build_probe(model, statement, condition, flag);
    statement->stmt = branch->as.branch.then;
    const Order order = order_of_source(model);
    Verdict verdict = order_accept(&order, "which the new loops would reverse",
                                   "checked ahead that %s always holds",
                                   expr_describe(arena, branch->as.branch.condition));
    if (verdict.refusal)
        return verdict;
    if (verdict.needs.probe)
        probe = build_sequence(
            arena,
            (const Stmt *[]){stmt_rename(arena, verdict.needs.probe, verdict.needs.flag, flag),
                             build_if(arena, build_variable(arena, flag), probe, NULL)},
            2);
    verdict.needs.flag = flag;
    verdict.needs.probe = probe;
    return verdict;
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    (void)args;
    g_autoptr(NestModel) model = model_build(context->analysis, site, MODEL_TO_REORDER);
    if (model->refusal)
        return (Verdict){.refusal = model->refusal};
    for (int i = 0; i < model->statements.count; i++) {
        const Expr *condition = early_condition(model, model->statements.items[i]);
        if (condition)
            return drop_test(model, model->statements.items[i], condition);
    }
    return pass_refuse(site, site->stmt->span, "no-fixed-test",
                       "no condition around an inner loop can be evaluated before the nest");
}

const Pass pass_presume = {
    .name = "presume",
    .summary = "drop a test that skips an inner loop, behind a check that it never does",
    .reach = REACH_OUTERMOST,
    .before = "for (i = 0; i < n; i++)\n    for (k = 0; k < n; k++)\n        if (a[i][k] != 0)\n"
              "            for (j = 0; j < n; j++)\n                c[i][j] += a[i][k] * b[k][j];",
    .after = "/* if some a[i][k] is 0, the original; else */\n"
             "for (i = 0; i < n; i++)\n    for (k = 0; k < n; k++)\n"
             "        for (j = 0; j < n; j++)\n            c[i][j] += a[i][k] * b[k][j];",
    .takes_any_loop = true,
    .propose = propose,
};
