/* skew: makes an inner loop count along diagonals, and can then run the diagonals outermost.
 *
 *     for i: for j: S(i, j)    ->    for d: for i: S(i, d - i)
 *
 * Skewing alone keeps the order. As a wavefront it is legal if every dependence goes to a later
 * diagonal, and then the inner loop carries none. */
#include "model/needs.h"
#include "schedule/order.h"

enum { FACTOR, WAVEFRONT, HEIGHT };
enum { STEEPEST = 4 };

static const char OUTCOME[] = "which a wavefront would reverse";

static Order skewed(NestModel *model, int64_t factor, bool is_wavefront)
{
    Order order = order_of_source(model);
    for (int i = 0; i < order.placements.count; i++) {
        Row *rows = order.placements.items[i].rows;
        isl_pw_aff *diagonal = isl_pw_aff_add(isl_pw_aff_copy(rows[1].value),
                                              poly_scale(isl_pw_aff_copy(rows[0].value), factor));
        rows[1] = is_wavefront ? rows[0] : rows[1];
        rows[!is_wavefront] = order_row(model, diagonal, "diagonal", SHAPE_ANY);
    }
    return order;
}

static bool inner_loop_is_free(const Order *order)
{
    for (int i = 0; i < order->placements.count; i++)
        for (int j = 0; j < order->placements.count; j++) {
            const Placement *source = &order->placements.items[i],
                            *sink = &order->placements.items[j];
            if (!poly_map_is_empty(
                    isl_map_intersect(order_open_pairs(order, source, sink, 1),
                                      poly_less(source->rows[1].value, sink->rows[1].value))))
                return false;
        }
    return true;
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    const Refusal *unfit = order_refuse_depth(site, args->values[HEIGHT].integers[0]);
    if (unfit)
        return (Verdict){.refusal = unfit};
    g_autoptr(NestModel) model = model_build_with_calls(context->analysis, site, MODEL_TO_REORDER);
    if (model->refusal)
        return (Verdict){.refusal = model->refusal};
    if (model_perfect_depth(model) < 2)
        return pass_refuse(site, site->stmt->span, "imperfect",
                           "the loops are not perfectly nested; apply distribute first");
    needs_limit_sizes(model);
    const bool is_wavefront = args->values[WAVEFRONT].integers[0],
               is_given = args->values[FACTOR].is_set;
    const ModelLoop *const *loops = model->statements.items[0]->loops;
    const Refusal *refusal = NULL;
    for (int64_t factor = is_given ? args->values[FACTOR].integers[0] : 1,
                 last = is_given ? factor : STEEPEST;
         factor <= last; factor++) {
        Order order = skewed(model, factor, is_wavefront);
        refusal = order_check(&order, OUTCOME);
        if (!refusal && (!is_wavefront || factor == last || inner_loop_is_free(&order)))
            return order_accept(&order, OUTCOME,
                                is_wavefront ? "ran %s and %s as a wavefront"
                                             : "skewed by %s the loop over %s",
                                loops[0]->counter->name, loops[1]->counter->name);
    }
    return (Verdict){.refusal = refusal};
}

const Pass pass_skew = {
    .name = "skew",
    .summary = "skew an inner loop by the outer one, or run the two as a wavefront",
    .reach = REACH_OUTERMOST,
    .parameters = {{"factor", ARGUMENT_INTEGER, NULL, 1, 16, NULL,
                    "the skew factor; by default the least that works"},
                   {"wavefront", ARGUMENT_SWITCH, "false", 0, 0, NULL,
                    "put the diagonals outermost, which makes the inner loop parallel"},
                   ORDER_HEIGHT},
    .before = "for (i = 1; i < n; i++)\n    for (j = 1; j < n; j++)\n        a[i][j] = a[i - 1][j] "
              "+ a[i][j - 1];",
    .after = "for (i = 1; i < n; i++)\n    for (d = i + 1; d < i + n; d++)\n        a[i][d - i] = "
             "a[i - 1][d - i] + a[i][d - i - 1];",
    .takes_any_loop = true,
    .propose = propose,
};
