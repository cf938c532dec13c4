/* What the guards, loops and ifs around a nest prove about its sizes. */
#include "effects/effects.h"
#include "effects/stated.h"
#include "il/build.h"
#include "model/build/builder.h"

/* A comparison with a literal this large is a limit on a size, not part of the nest's shape. */
enum { LARGE_LITERAL = 1000 * 1000 };

typedef struct {
    Builder *builder;
    ExprList trusted; /* what the guards so far evaluate: it cannot change inside them */
} Surroundings;

static bool trust(const Expr *expr, void *context)
{
    Surroundings *around = context;
    if (expr->type->kind == TYPE_INTEGER && expr_root(expr))
        VECTOR_PUSH(around->builder->model->arena, &around->trusted, expr);
    return expr->kind != EXPR_INTRINSIC || expr->as.intrinsic != INTRINSIC_DISJOINT;
}

static bool is_trusted(const Surroundings *around, const Expr *expr)
{
    for (int i = 0; i < around->trusted.count; i++)
        if (expr_equal(around->trusted.items[i], expr))
            return true;
    return false;
}

static bool is_stable(const Surroundings *around, const Effects *effects, const Expr *expr)
{
    if (is_trusted(around, expr))
        return true;
    if (expr_root(expr) || expr->kind == EXPR_CALL || expr->kind == EXPR_OPAQUE)
        return effects_leave_alone(around->builder->unit, effects, expr);
    for (int i = 0; i < expr->operands.count; i++)
        if (!is_stable(around, effects, expr->operands.items[i]))
            return false;
    return true;
}

static bool is_limit(const Expr *condition)
{
    int64_t value = 0;
    return condition->kind == EXPR_BINARY && expr_constant(condition->operands.items[1], &value) &&
           ABS(value) >= LARGE_LITERAL;
}

static void learn(Builder *builder, const Expr *condition, bool outcome)
{
    NestModel *model = builder->model;
    if (!effects_expr_is_pure(builder->unit, condition) ||
        !affine_is_condition(builder, condition) ||
        (condition->kind == EXPR_INTRINSIC && condition->as.intrinsic == INTRINSIC_DISJOINT))
        return;
    isl_set *holds = affine_condition(builder, condition);
    isl_set *wraps =
        isl_set_intersect(isl_set_params(affine_take_wraps(builder)), isl_set_copy(model->known));
    holds = isl_set_coalesce(
        isl_set_union(isl_set_params(outcome ? holds : isl_set_complement(holds)), wraps));
    if (isl_set_n_basic_set(holds) > 1)
        holds = isl_set_from_basic_set(
            isl_set_simple_hull(isl_set_intersect(holds, isl_set_copy(model->known))));
    else if (!is_limit(condition))
        model->context = isl_set_intersect(model->context, isl_set_copy(holds));
    model->known = isl_set_intersect(model->known, holds);
}

static void learn_loop(Surroundings *around, const Loop *loop)
{
    Builder *builder = around->builder;
    Arena *arena = builder->unit->arena;
    const Effects body = effects_of_stmt(builder->unit, loop->body);
    int64_t step = 0;
    if (!expr_constant(loop->step, &step) || step == 0 || body.label ||
        loop->counter->type->kind != TYPE_INTEGER ||
        effects_may_write(builder->unit, &body, loop->counter))
        return;
    const Expr *counter = build_variable(arena, loop->counter);
    bool cannot_wrap =
        !affine_may_wrap(builder, loop->counter->type) ||
        (step == 1 && loop->compare == OP_LESS && type_equal(loop->limit->type, counter->type));
    if (cannot_wrap && is_stable(around, &body, loop->first) &&
        !expr_mentions(loop->first, loop->counter))
        learn(builder,
              build_binary(arena, step > 0 ? OP_GREATER_EQUAL : OP_LESS_EQUAL, counter,
                           build_convert(arena, counter->type, loop->first)),
              true);
    Operator onward = step > 0 ? OP_LESS_EQUAL : OP_GREATER_EQUAL;
    if (is_stable(around, &body, loop->limit) && !expr_mentions(loop->limit, loop->counter))
        learn(builder,
              build_binary(arena, loop->compare == OP_NONE ? onward : loop->compare, counter,
                           loop->limit),
              true);
}

static void learn_branch(Surroundings *around, const Stmt *stmt, const Stmt *taken, bool outcome)
{
    const Effects effects = effects_of_stmt(around->builder->unit, taken);
    if (!effects.label && is_stable(around, &effects, stmt->as.branch.condition))
        learn(around->builder, stmt->as.branch.condition, outcome);
}

static void learn_stated_range(Builder *builder, const Expr *size)
{
    Arena *arena = builder->unit->arena;
    const Symbol *root = expr_root(size);
    int64_t least = 0, most = 0;
    if (builder->unit->facts.count == 0 || !root || root->is_generated ||
        !stated_range(&builder->model->site, size, &least, &most))
        return;
    if (least > 0 || !size->type->is_unsigned)
        learn(builder, build_binary(arena, OP_GREATER_EQUAL, size, build_integer(arena, least)),
              true);
    learn(builder, build_binary(arena, OP_LESS_EQUAL, size, build_integer(arena, most)), true);
}

void surroundings_read(Builder *builder)
{
    NestModel *model = builder->model;
    const Site *site = &model->site;
    Surroundings around = {.builder = builder};
    for (int level = 0; level < site->path.count - 1; level++) {
        const Stmt *stmt = site->path.items[level], *next = site->path.items[level + 1];
        if (stmt->kind == STMT_LOOP)
            learn_loop(&around, &stmt->as.loop);
        if (stmt->kind == STMT_IF)
            learn_branch(&around, stmt, next, site->route.items[level + 1] == 0);
        for (int i = 0; stmt->kind == STMT_GUARD && next == stmt->as.guard.fast &&
                        i < stmt->as.guard.conditions.count;
             i++) {
            learn(builder, stmt->as.guard.conditions.items[i], true);
            expr_walk(stmt->as.guard.conditions.items[i], trust, &around);
        }
    }
    for (int i = 0, count = model->sizes.count; i < count; i++)
        if (model->sizes.items[i]->is_used)
            learn_stated_range(builder, model->sizes.items[i]->expr);
    for (int i = 0; i < model->sizes.count; i++) {
        Size *size = model->sizes.items[i];
        size->is_checked = is_trusted(&around, size->expr);
        if (!size->is_used || size->is_extent_only)
            model->context = isl_set_project_out_param_id(model->context, isl_id_copy(size->id));
    }
    model->context = isl_set_remove_divs(model->context);
}
