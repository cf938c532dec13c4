/* guard: makes a nest's run-time checks once, ahead of the passes that rely on them.
 *
 *     NEST    ->    if (sizes are sane && arrays are disjoint) NEST else NEST
 *
 * Both branches are the nest itself, so nothing can change. */
#include "il/build.h"
#include "model/needs.h"
#include "model/volume.h"
#include "rewrite/pass.h"

enum { WORK };

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    Arena *arena = site->unit->arena;
    g_autoptr(NestModel) model = model_build_with_calls(context->analysis, site, MODEL_TO_REORDER);
    if (model->refusal)
        return (Verdict){.refusal = model->refusal};
    needs_limit_sizes(model);
    Guard needs = {.conditions = needs_size_conditions(model)};
    const int sizes = needs.conditions.count;
    const int64_t least = args->values[WORK].integers[0];
    const Expr *work = least > 1 && sizes ? volume_of_nest(model) : NULL;
    needs = needs_guard(model);
    if (model_refusal(model))
        return (Verdict){.refusal = model->refusal};
    if (needs_is_empty(&needs))
        return pass_refuse(site, site->stmt->span, "not-needed",
                           "there is nothing to check at run time");
    if (work) {
        VECTOR_PUSH(arena, &needs.conditions, NULL);
        for (int i = needs.conditions.count - 1; i > sizes; i--)
            needs.conditions.items[i] = needs.conditions.items[i - 1];
        needs.conditions.items[sizes] =
            build_binary(arena, OP_GREATER_EQUAL, work, build_integer(arena, least));
    }
    Verdict verdict = pass_accept(site, stmt_copy(arena, site->stmt),
                                  model->overlaps.count ? "checked sizes and overlap at run time"
                                                        : "checked sizes at run time");
    verdict.needs = needs;
    return verdict;
}

const Pass pass_guard = {
    .name = "guard",
    .summary = "check sizes and overlap once for a whole nest, with the original as fallback",
    .reach = REACH_NEST,
    .parameters = {{"work", ARGUMENT_INTEGER, "0", 0, 999999, NULL,
                    "leave nests of fewer iterations to the original; time steps do not count"}},
    .before = "for (i = 0; i < n; i++)\n    a[i] = b[i];",
    .after = "if (n >= 1 && /* a and b are apart */)\n    for (i = 0; i < n; i++)\n        a[i] = "
             "b[i];\nelse\n    /* the same loop, which no pass will touch */",
    .takes_any_loop = true,
    .propose = propose,
};
