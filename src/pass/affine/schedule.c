/* schedule: lets isl's scheduler fuse, distribute and skew a nest, then puts the loop with the best
 * locality innermost in each band.
 *
 * The scheduler is given every dependence, and its answer is checked against them again. */
#include "model/needs.h"
#include "schedule/scheduler.h"

enum { FUSE };

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    if (stmt_loop_depth(site->stmt) < 2 && stmt_is_loop(site->stmt))
        return pass_refuse(site, site->stmt->span, "too-shallow",
                           "needs two nested or adjacent loops");
    g_autoptr(NestModel) model = model_build_with_calls(context->analysis, site, MODEL_TO_REORDER);
    if (model->refusal)
        return (Verdict){.refusal = model->refusal};
    needs_limit_sizes(model);
    const Scheduled scheduled = scheduler_run(model, (Fusion)args->values[FUSE].integers[0]);
    Order order = order_copy(&scheduled.order);
    for (int i = 0; i < order.placements.count && !model_refusal(model); i++) {
        Placement *placement = &order.placements.items[i];
        if (scheduled.bands[i].count)
            scheduler_sink_row(placement, scheduled.bands[i], scheduler_best_inner(&scheduled, i));
        if (placement->depth)
            placement->rows[placement->depth - 1].shape = SHAPE_SEPARATE;
    }
    return order_accept(&order, "which the scheduler's order would reverse",
                        "rescheduled for locality");
}

const Pass pass_schedule = {
    .name = "schedule",
    .summary = "find a new loop structure: fuse, distribute, skew, and interchange by stride",
    .reach = REACH_NEST,
    .parameters = {{"fuse", ARGUMENT_CHOICE, "least", 0, 0, "least|most|parallel",
                    "how much to fuse; parallel keeps an outer loop free of dependences"}},
    .before = "for (i = 0; i < n; i++)\n    for (j = 0; j < n; j++) {\n        c[i][j] = 0;\n      "
              "  for (k = 0; k < n; k++)\n            c[i][j] += a[i][k] * b[k][j];\n    }",
    .after = "for (i = 0; i < n; i++)\n    for (j = 0; j < n; j++)\n        c[i][j] = 0;\nfor (i = "
             "0; i < n; i++)\n    for (k = 0; k < n; k++)\n        for (j = 0; j < n; j++)\n       "
             "     c[i][j] += a[i][k] * b[k][j];",
    .takes_any_loop = true,
    .propose = propose,
};
