/* Marks an innermost loop for vector lanes. That is legal if no iteration touches what another
 * writes, reductions aside. */
#include "rewrite/concurrent.h"

enum { WIDE };

/* The smallest element that the loop stores sets how many iterations a vector holds. */
static bool find_smallest_store(const Stmt *stmt, void *context)
{
    int *size = context;
    if (stmt->kind == STMT_ASSIGN && rewrite_is_access(expr_strip(stmt->as.assign.target)) &&
        stmt->as.assign.target->type->size > 0)
        *size = MIN(*size, stmt->as.assign.target->type->size);
    return true;
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    Counted loop = counted_loop(context, site, COUNTED_BY_MODEL);
    if (loop.refusal)
        return (Verdict){.refusal = loop.refusal};
    Stmt *marked = counted_part(&loop, NULL, NULL);
    marked->as.loop.mode = RUN_SIMD;
    int size = type_double.size;
    stmt_walk(loop.body, find_smallest_store, &size);
    marked->as.loop.lanes = args->values[WIDE].integers[0] ? pass_wide_lanes(context, size) : 0;
    return concurrent_propose(context, &loop, marked, "vectorized");
}

const Pass pass_vectorize = {
    .name = "vectorize",
    .summary = "tell the compiler that an innermost loop may run in vector lanes",
    .reach = REACH_INNERMOST,
    .parameters = {{"wide", ARGUMENT_SWITCH, "false", 0, 0, NULL,
                    "ask for 64-byte vectors, where the machine has them"}},
    .before = "for (i = 0; i < n; i++)\n    count += a[i] > 0;",
    .after = "#pragma omp simd reduction(+:count)\nfor (i = 0; i < n; i++)\n    count += a[i] > 0;",
    .propose = propose,
};
