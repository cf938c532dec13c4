/* Replaces a loop's small scratch arrays by scalars, after unrolling the short loops that index
 * them. The loop then has no dependence through them, and can run on threads. It is legal if each
 * iteration sets an element before it reads it, and nothing reads the array afterwards. */
#include "rewrite/lanes/body.h"

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    (void)context;
    (void)args;
    const Refusal *refusal = rewrite_motion_obstacle(site->unit, site->stmt);
    if (refusal)
        return (Verdict){.refusal = refusal};
    LoopBody body = body_open(site);
    body_unroll(&body);
    body_split_arrays(&body);
    if (!body.own.count)
        return rewrite_nothing_to_do(site, "has no scratch array with only constant subscripts");
    if (body.keeps_last)
        return pass_refuse(site, site->stmt->span, "live-out",
                           "a scratch array of the loop over '%s' may be read after it",
                           site->stmt->as.loop.counter->name);
    body_forward_indices(&body);
    Verdict verdict =
        pass_accept(site, body_loop(&body), "made scalars of the scratch arrays of %s",
                    site->stmt->as.loop.counter->name);
    verdict.needs.conditions = body.pins;
    return verdict;
}

const Pass pass_split_scratch = {
    .name = "split-scratch",
    .summary = "unroll short inner loops, and make scalars of the scratch arrays that they fill",
    .reach = REACH_OUTERMOST,
    .before = "for (i = 0; i < n; i++) {\n    for (s = 0; s < 2; s++)\n        t[s] = a[i + s];\n"
              "    b[i] = t[0] * t[1];\n}",
    .after = "for (i = 0; i < n; i++) {\n    double t_0 = a[i], t_1 = a[i + 1];\n"
             "    b[i] = t_0 * t_1;\n}",
    .propose = propose,
};
