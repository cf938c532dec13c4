/* Turns MATLAB's loops into operations on arrays.
 *
 * Each element is computed by the same operations in the same order as in the loop. That holds for
 * real, full arrays and for scalars; what cannot be proven of class, shape and trip count is tested
 * at run time, and the loop stays as the fallback. lanes/lanes.h says how. */
#include "matlab/vectorizer/lanes.h"

enum { LEAST, MOST, DEPTH };

static int perfect_depth(const Stmt *stmt)
{
    return stmt->kind == STMT_LOOP && !stmt->is_directed
               ? 1 + perfect_depth(stmt_unwrap(stmt->as.loop.body))
               : 0;
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    Verdict verdict = {.refusal = checks_catcher(site)};
    LanePlan plan = {.loops = (int)MIN(perfect_depth(site->stmt), args->values[DEPTH].integers[0]),
                     .may_reassociate = context->may_reassociate,
                     .least_trips = args->values[LEAST].integers[0],
                     .most_trips = args->values[MOST].integers[0]};
    if (verdict.refusal)
        return verdict;
    const bool has_diagonals = plan.loops >= 2;
    for (; plan.loops > 0 && !verdict.replacement; plan.loops--)
        for (int flat = plan.loops == 1; flat < 2 && !verdict.replacement; flat++) {
            plan.is_flat = flat;
            verdict = lanes_rewrite(site, &plan);
        }
    if (verdict.replacement || !has_diagonals)
        return verdict;
    plan.loops = 2;
    plan.by_diagonals = true;
    const Verdict wavefront = lanes_rewrite(site, &plan);
    return wavefront.replacement ? wavefront : verdict;
}

const Pass pass_vectorize_array = {
    .name = "vectorize-array",
    .summary = "turn MATLAB's loops into operations on arrays; `vectorize` does this to .m files",
    .reach = REACH_OUTERMOST,
    .parameters =
        {
            [LEAST] = {"least", ARGUMENT_INTEGER, "8", 2, 1000000,
                       .help = "with fewer iterations than this the loop runs as it is"},
            [MOST] = {"most", ARGUMENT_INTEGER, "30000000", 2, 2000000000,
                      .help =
                          "with more iterations than this the loop runs as it is, to bound memory"},
            [DEPTH] = {"depth", ARGUMENT_INTEGER, "3", 1, MOST_LANE_LOOPS,
                       .help = "how many loops of a nest may be vectorized together"},
        },
    .before = "for k = 1:n\n    r(k) = p(k) * q(k);\nend",
    .after = "k = (1:n).';\nr(k) = p(k) .* q(k);\nk = k(end);",
    .takes_arrays_that_grow = true,
    .propose = propose,
};
