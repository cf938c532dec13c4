/* Marks an innermost loop for vector lanes. That is legal if no iteration touches what another
 * writes, reductions aside. */
#include "pass/concurrent.h"

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    (void)args;
    Counted loop = counted_loop(context, site, COUNTED_BY_MODEL);
    if (loop.refusal)
        return (Verdict){.refusal = loop.refusal};
    Stmt *marked = counted_part(&loop, NULL, NULL);
    marked->as.loop.mode = RUN_SIMD;
    return concurrent_propose(context, &loop, marked, "vectorized");
}

const Pass pass_vectorize = {
    .name = "vectorize",
    .summary = "tell the compiler that an innermost loop may run in vector lanes",
    .reach = REACH_INNERMOST,
    .before = "for (i = 0; i < n; i++)\n    count += a[i] > 0;",
    .after = "#pragma omp simd reduction(+:count)\nfor (i = 0; i < n; i++)\n    count += a[i] > 0;",
    .propose = propose,
};
