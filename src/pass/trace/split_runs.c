/* Index-set splitting at run time, for a branch that keeps its outcome for long. A scan finds where
 * the outcome changes, and the iterations up to there run in a loop without the branch, which later
 * passes can vectorize. The iterations keep their order; only the tests run early, which is legal
 * if no iteration writes what a later one's test reads. */
#include "rewrite/trace/runs.h"

enum { BRANCH, BLOCK };

static Verdict split(const PassContext *context, const Branch *branch, const PassArgs *args)
{
    const Counted *loop = branch->loop;
    const Lookahead lookahead = branch_look_ahead(context, branch);
    if (lookahead.refusal)
        return (Verdict){.refusal = lookahead.refusal};
    const Runs runs = runs_new(branch, lookahead.test, args->values[BLOCK].integers[0]);
    const Stmt *round = REWRITE_BLOCK(loop->arena, runs_take(&runs, &(bool){true}, 1),
                                      runs_take(&runs, &(bool){false}, 1));
    Verdict verdict =
        pass_accept(loop->site, runs_repeat(&runs, round), "split %s wherever %s changes",
                    loop->counter->name, expr_describe(loop->arena, branch->test));
    verdict.needs = lookahead.needs;
    return verdict;
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    return branch_propose(context, site, args, &args->values[BRANCH], split);
}

const Pass pass_split_runs = {
    .name = "split-runs",
    .summary = "run each stretch in which a branch goes one way as a loop without the branch",
    .reach = REACH_OUTERMOST,
    .parameters = {FORK_PARAMETER, RUNS_BLOCK_PARAMETER},
    .before = "for (i = 0; i < n; i++)\n    if (mask[i])\n        a[i] = b[i] / c[i];",
    .after = "for (start = end = 0; start < n; start = end) {\n"
             "    while (end < n && mask[end])\n        end++;\n"
             "    for (i = start; i < end; i++)\n        a[i] = b[i] / c[i];\n"
             "    while (end < n && !mask[end])\n        end++;\n}",
    .propose = propose,
};
