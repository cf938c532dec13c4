/* A model's assumptions as run-time checks. */
#include "model/needs.h"

#include "effects/effects.h"
#include "il/build.h"
#include "model/overlap/overlap.h"
#include "model/render.h"

#include <math.h>

/* Twenty such sizes can be added before an int overflows, and a million before a long does. */
#define INT_SIZE_LIMIT INT64_C(100000000)
#define LONG_SIZE_LIMIT INT64_C(1000000000000)

/* An outer counter may run this many times past the limit without a check of its own. */
enum { COUNTER_SLACK = 16 };

static isl_set *granted(const NestModel *model)
{
    return isl_set_intersect(isl_set_copy(model->known), isl_set_copy(model->assumed));
}

static bool is_proven(const NestModel *model)
{
    return !model->overlaps.count && poly_is_subset(model->known, model->assumed);
}

/* The bounds of a size on a set; false where there is none. */
static bool bound_of(const Size *size, isl_set *set, bool wants_greatest, int64_t *bound)
{
    int position = isl_set_find_dim_by_id(set, isl_dim_param, size->id);
    if (position < 0)
        return false;
    isl_set *values = isl_set_move_dims(isl_set_from_params(isl_set_copy(set)), isl_dim_set, 0,
                                        isl_dim_param, (unsigned)position, 1);
    values = isl_set_project_out_all_params(values);
    return poly_integer((wants_greatest ? isl_set_dim_max_val : isl_set_dim_min_val)(values, 0),
                        bound);
}

static int64_t limit_of(const Size *size)
{
    return size->expr->type->size > type_int.size ? LONG_SIZE_LIMIT : INT_SIZE_LIMIT;
}

static isl_set *limits(const NestModel *model, bool with_counters)
{
    isl_set *box = isl_set_universe(isl_set_get_space(model->known));
    for (int i = 0; i < model->sizes.count; i++) {
        const Size *size = model->sizes.items[i];
        int64_t limit = limit_of(size) * (size->is_counter ? COUNTER_SLACK : 1);
        if (size->is_used && (with_counters || !size->is_counter))
            box = isl_set_intersect(box, poly_within(model_size_on(size, box), -limit, limit));
    }
    return box;
}

/* Brings the context up to date with what is assumed. */
static void update_context(NestModel *model)
{
    isl_set *small = isl_set_gist(isl_set_copy(model->assumed), limits(model, true));
    for (int i = 0; i < model->sizes.count; i++)
        if (model->sizes.items[i]->is_extent_only)
            small = isl_set_remove_divs(
                isl_set_project_out_param_id(small, isl_id_copy(model->sizes.items[i]->id)));
    model->context = isl_set_coalesce(isl_set_intersect(model->context, small));
}

static void assume(NestModel *model, isl_set *condition)
{
    model->assumed = isl_set_coalesce(isl_set_intersect(model->assumed, condition));
    update_context(model);
    if (!model->refusal && poly_is_empty(granted(model)))
        model->refusal = refusal_new(model->site.unit->arena, model->site.stmt->span, "assumptions",
                                     "a counter wraps around or a subscript runs past its row for "
                                     "all sizes, so no run-time check could pass");
}

/* Assumes that each loop that is not under an if runs at least once, where that is possible. */
static void assume_nonempty(NestModel *model)
{
    for (int i = 0; i < model->loops.count; i++) {
        const ModelLoop *loop = model->loops.items[i];
        if (loop->is_conditional)
            continue;
        isl_set *runs = isl_set_remove_divs(isl_set_params(isl_set_copy(loop->domain)));
        runs = isl_set_from_basic_set(isl_set_simple_hull(runs));
        if (poly_is_empty(isl_set_intersect(granted(model), isl_set_copy(runs))))
            isl_set_free(runs);
        else
            model->assumed = isl_set_intersect(model->assumed, runs);
    }
}

void needs_evaluate_sizes(NestModel *model)
{
    for (int i = 0; i < model->sizes.count; i++) {
        isl_set *evaluated = model->sizes.items[i]->evaluated;
        if (evaluated && !model->sizes.items[i]->is_checked &&
            !poly_is_subset(model->assumed, evaluated))
            assume(model, isl_set_copy(evaluated));
    }
    if (!is_proven(model))
        needs_limit_sizes(model);
}

void needs_limit_sizes(NestModel *model)
{
    if (model->is_limited)
        return;
    model->is_limited = true;
    needs_evaluate_sizes(model);
    model->assumed = isl_set_intersect(model->assumed, limits(model, true));
    if (!is_proven(model))
        assume_nonempty(model);
    assume(model, isl_set_universe(isl_set_get_space(model->known)));
    g_autoptr(isl_set) holds = granted(model);
    for (int i = 0; i < model->sizes.count; i++) {
        Size *size = model->sizes.items[i];
        int64_t least = 0, most = 0;
        if (size->is_used && bound_of(size, holds, false, &least) &&
            bound_of(size, holds, true, &most))
            size->magnitude = MAX(fabs((double)least), fabs((double)most));
    }
}

void needs_assume(NestModel *model, isl_set *condition)
{
    model->assumed = isl_set_intersect(model->assumed, condition);
    needs_limit_sizes(model);
    assume(model, isl_set_universe(isl_set_get_space(model->known)));
}

void needs_reach(NestModel *model, const Array *array)
{
    isl_set *touches = isl_set_empty(isl_set_get_space(model->known));
    for (int i = 0; i < model->accesses.count; i++) {
        const Access *access = model->accesses.items[i];
        if (access->array == array && access->is_reached)
            touches = isl_set_union(touches, isl_map_params(isl_map_copy(access->relation)));
    }
    /* Assuming a union again would square the number of its pieces. */
    touches = isl_set_coalesce(touches);
    if (poly_is_subset(model->assumed, touches)) {
        isl_set_free(touches);
        needs_limit_sizes(model);
    } else {
        needs_assume(model, touches);
    }
}

/* Where an array that is safe to name is not touched, its bounds mean nothing and do no harm. */
void needs_touch(NestModel *model, const Array *array)
{
    if (array->is_table || !can_speculate(model->site.unit, array->base))
        needs_reach(model, array);
}

void needs_settle(NestModel *model)
{
    if (is_proven(model))
        update_context(model);
    else
        needs_limit_sizes(model);
    overlap_settle(model);
}

static void add_conjuncts(Arena *arena, ExprList *conditions, const Expr *condition)
{
    if (condition->kind == EXPR_BINARY && condition->as.op == OP_AND) {
        add_conjuncts(arena, conditions, condition->operands.items[0]);
        add_conjuncts(arena, conditions, condition->operands.items[1]);
    } else if (condition->kind != EXPR_INTEGER || !condition->as.integer) {
        VECTOR_PUSH(arena, conditions, condition);
    }
}

/* Tests a size against a constant, which cannot overflow, unless the tests so far imply it. */
static isl_set *add_bound(NestModel *model, ExprList *conditions, isl_set *tested, const Size *size,
                          Operator op, int64_t bound)
{
    Arena *arena = model->site.unit->arena;
    isl_pw_aff *excess = poly_offset(model_size_on(size, tested), -bound);
    isl_set *holds =
        op == OP_EQUAL
            ? isl_pw_aff_zero_set(excess)
            : isl_pw_aff_nonneg_set(op == OP_GREATER_EQUAL ? excess : isl_pw_aff_neg(excess));
    if (!poly_is_subset(tested, holds))
        VECTOR_PUSH(arena, conditions,
                    build_binary(arena, op, size->expr, build_integer(arena, bound)));
    return isl_set_intersect(tested, holds);
}

static isl_set *add_bounds(NestModel *model, ExprList *conditions, isl_set *tested,
                           const Size *size, isl_set *goal)
{
    int64_t least = 0, most = 0;
    if (size->is_flag || !bound_of(size, goal, false, &least) || !bound_of(size, goal, true, &most))
        return tested;
    if (least == most)
        return add_bound(model, conditions, tested, size, OP_EQUAL, least);
    /* A bound close to the limit only follows from the limit on another size. */
    int64_t limit = limit_of(size) * (size->is_counter ? COUNTER_SLACK : 1);
    tested = add_bound(model, conditions, tested, size, OP_GREATER_EQUAL,
                       least < -limit / 2 ? -limit : least);
    return add_bound(model, conditions, tested, size, OP_LESS_EQUAL,
                     most > limit / 2 ? limit : most);
}

/* Goes through the sizes in the order in which the nest first evaluates them, so that none is
 * evaluated before the tests that make it safe. */
ExprList needs_size_conditions(NestModel *model)
{
    ExprList conditions = {0};
    if (poly_is_subset(model->known, model->assumed))
        return conditions;
    g_autoptr(isl_set) tested = isl_set_copy(model->known);
    g_autoptr(isl_set) goal = granted(model);
    for (int i = 0; i < model->sizes.count; i++) {
        if (!model->sizes.items[i]->is_used)
            continue;
        tested = add_bounds(model, &conditions, tested, model->sizes.items[i], goal);
        bool is_last_chance = true;
        for (int j = model->sizes.count - 1; j > i; j--)
            if (model->sizes.items[j]->is_used)
                is_last_chance = model->sizes.items[j]->evaluated != NULL;
        if (!is_last_chance)
            continue;
        isl_set *so_far = isl_set_copy(goal);
        for (int j = i + 1; j < model->sizes.count; j++)
            if (model->sizes.items[j]->is_used)
                so_far =
                    isl_set_project_out_param_id(so_far, isl_id_copy(model->sizes.items[j]->id));
        add_conjuncts(model->site.unit->arena, &conditions,
                      render_condition(model, isl_set_copy(so_far), tested));
        tested = isl_set_intersect(tested, so_far);
    }
    return conditions;
}

const Expr **needs_corner(NestModel *model, const Array *array, bool is_last)
{
    const Expr **subscripts = ARENA_ARRAY(model->arena, const Expr *, array->rank);
    g_autoptr(isl_set) touched = model_touched(model, array);
    for (int i = 0; i < array->rank; i++) {
        isl_pw_aff *bound =
            poly_extreme(isl_set_copy(touched), poly_dimension(touched, i), is_last);
        subscripts[i] = render_value(model, bound, model->context);
    }
    return subscripts;
}

Guard needs_guard(NestModel *model)
{
    Guard guard = {.conditions = needs_size_conditions(model)};
    overlap_add_checks(model, &guard);
    return guard;
}

bool needs_is_empty(const Guard *needs)
{
    return !needs->conditions.count && !needs->probe && !needs->buffers.count;
}
