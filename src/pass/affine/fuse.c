/* fuse: joins adjacent loops over the same range, and then the loops that meet inside them.
 *
 *     for i: a[i] = ...;  for i: b[i] = a[i];    ->    for i: { a[i] = ...; b[i] = a[i]; }
 *
 * The later loop lags by a few iterations where that keeps every dependence running forward. */
#include "model/needs.h"
#include "model/pairs.h"
#include "schedule/order.h"

enum { LEVELS, SHIFT, SIZES };

static const char OUTCOME[] = "which one loop would reverse";

typedef struct {
    Order order;
    int levels, most_shift;
    bool may_equate;
    int fused;
    const Refusal *refusal; /* the first reason why two loops stayed apart */
} Fuser;

static bool same_group(const Placement *a, const Placement *b, int level)
{
    for (int i = 0; i <= level; i++)
        if (i >= a->depth || i >= b->depth || a->keys[i] != b->keys[i])
            return false;
    return true;
}

/* Whether two loops start and end within a constant of each other. */
static bool ranges_match(const NestModel *model, const Placement *a, const Placement *b, int level)
{
    if (ABS(a->statement->loops[level]->step) != ABS(b->statement->loops[level]->step))
        return false;
    for (int is_end = 0; is_end < 2; is_end++) {
        isl_pw_aff *gap = isl_pw_aff_sub(
            poly_extreme(isl_set_copy(a->part), model_progress(a->statement, level), is_end),
            poly_extreme(isl_set_copy(b->part), model_progress(b->statement, level), is_end));
        gap = isl_pw_aff_intersect_params(gap, isl_set_copy(model->context));
        isl_pw_aff *opposite = isl_pw_aff_neg(isl_pw_aff_copy(gap));
        int64_t most = 0;
        if (!poly_greatest(isl_pw_aff_max(gap, opposite), &most))
            return false;
    }
    return true;
}

/* Assumes that two outermost loops end at the same value, if nothing known is against it. */
static bool equate_ranges(NestModel *model, const Placement *a, const Placement *b)
{
    isl_set *equal = isl_pw_aff_eq_set(
        poly_extreme(isl_set_copy(a->part), model_progress(a->statement, 0), true),
        poly_extreme(isl_set_copy(b->part), model_progress(b->statement, 0), true));
    equal = isl_set_params(equal);
    if (poly_is_empty(isl_set_intersect(isl_set_copy(equal), isl_set_copy(model->context)))) {
        isl_set_free(equal);
        return false;
    }
    needs_assume(model, equal);
    return ranges_match(model, a, b, 0);
}

/* Tries to move the loop that starts at placement `next` into the one before it. */
static void join(Fuser *fuser, int next, int level)
{
    NestModel *model = fuser->order.model;
    const Placement before = fuser->order.placements.items[next - 1],
                    first = fuser->order.placements.items[next];
    const Refusal *refusal = NULL;
    if (!ranges_match(model, &before, &first, level) &&
        !(fuser->may_equate && level == 0 && equate_ranges(model, &before, &first)))
        refusal = refusal_new(model->site.unit->arena, first.statement->loops[level]->stmt->span,
                              "bounds", "this loop runs over another range than the one before it");
    for (int shift = 0, most = refusal ? -1 : fuser->most_shift; shift <= most; shift++) {
        Order trial = order_copy(&fuser->order);
        for (int i = next; i < trial.placements.count &&
                           same_group(&first, &fuser->order.placements.items[i], level);
             i++) {
            Placement *placement = &trial.placements.items[i];
            placement->keys[level] = before.keys[level];
            placement->rows[level] =
                order_row(model, poly_offset(isl_pw_aff_copy(placement->rows[level].value), shift),
                          NULL, placement->depth == level + 1 ? SHAPE_SEPARATE : SHAPE_ANY);
        }
        const Refusal *problem = order_check(&trial, OUTCOME);
        if (!problem) {
            fuser->order = trial;
            fuser->fused++;
            return;
        }
        refusal = refusal ? refusal : problem;
    }
    fuser->refusal = fuser->refusal ? fuser->refusal : refusal;
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    g_autoptr(NestModel) model = model_build_with_calls(context->analysis, site, MODEL_TO_REORDER);
    if (model->refusal)
        return (Verdict){.refusal = model->refusal};
    Fuser fuser = {.order = order_of_source(model),
                   .levels = (int)args->values[LEVELS].integers[0],
                   .most_shift = (int)args->values[SHIFT].integers[0],
                   .may_equate = args->values[SIZES].integers[0] != 0};
    for (int level = 0; level < fuser.levels; level++)
        for (int i = 1; i < fuser.order.placements.count && !model_refusal(model); i++) {
            const Placement *before = &fuser.order.placements.items[i - 1], *next = before + 1;
            if (before->depth > level && next->depth > level &&
                same_group(before, next, level - 1) && before->keys[level] != next->keys[level])
                join(&fuser, i, level);
        }
    if (fuser.fused)
        return order_accept(&fuser.order, OUTCOME, "fused %d pair%s of loops", fuser.fused,
                            fuser.fused > 1 ? "s" : "");
    if (fuser.refusal)
        return (Verdict){.refusal = fuser.refusal};
    return pass_refuse(site, site->stmt->span, "not-applicable",
                       "there are no adjacent counted loops here");
}

const Pass pass_fuse = {
    .name = "fuse",
    .summary = "join adjacent loops over the same range, shifting one if need be",
    .reach = REACH_RUN,
    .parameters =
        {{"levels", ARGUMENT_INTEGER, "12", 1, MODEL_MAX_DEPTH, NULL, "how deep to go on fusing"},
         {"shift", ARGUMENT_INTEGER, "2", 0, 16, NULL,
          "the most iterations by which a later loop may lag"},
         {"equal-sizes", ARGUMENT_SWITCH, "false", 0, 0, NULL,
          "also join loops up to different sizes, if a run-time check finds those equal"}},
    .before = "for (i = 0; i < n; i++)\n    a[i] = 1;\nfor (i = 0; i < n; i++)\n    b[i] = a[i];",
    .after = "for (i = 0; i < n; i++) {\n    a[i] = 1;\n    b[i] = a[i];\n}",
    .takes_any_loop = true,
    .propose = propose,
};
