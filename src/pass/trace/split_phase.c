/* Splitting at a phase change: where one side of a branch leaves the test as it is, the loop never
 * comes back from that side. It runs until the test first leads there, and a loop without the
 * branch does the rest. The iterations keep their order. */
#include "rewrite/trace/branch.h"
#include "rewrite/trace/cursor.h"

enum { BRANCH };

static bool is_final(const Branch *branch, const Expr *test, bool outcome)
{
    const Counted side = branch_side(branch, outcome);
    const Effects effects = effects_of_stmt(side.unit, side.stmt);
    return !expr_mentions(test, side.counter) && effects_leave_alone(side.unit, &effects, test);
}

static Verdict split(const PassContext *context, const Branch *branch, const PassArgs *args)
{
    (void)context;
    (void)args;
    const Counted *loop = branch->loop;
    Arena *arena = loop->arena;
    const Expr *test = branch_early_test(branch);
    const bool last = test && is_final(branch, test, true);
    if (!test || last == is_final(branch, test, false))
        return pass_refuse(loop->site, branch->items.items[branch->index]->span, "no-phase",
                           last ? "'%s' never changes; the pass 'unswitch' may help"
                                : "'%s' may change after either outcome",
                           expr_describe(arena, branch->test));
    const Counted early = branch_side(branch, !last), late = branch_side(branch, last);
    const Cursor next = cursor_new(loop, "next");
    const Stmt *body =
        REWRITE_BLOCK(arena, counted_instance(&early, next.value), cursor_advance(&next, 1));
    const Stmt *phase =
        CURSOR_WHILE(&next, body, cursor_has(&next, 1), last ? rewrite_negate(arena, test) : test);
    return pass_accept(loop->site, branch_tidy(branch, cursor_walk(&next, phase, &late)),
                       "split %s where %s turns %s", loop->counter->name,
                       expr_describe(arena, branch->test), last ? "true" : "false");
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    return branch_propose(context, site, args, &args->values[BRANCH], split);
}

const Pass pass_split_phase = {
    .name = "split-phase",
    .summary = "cut a loop where a test changes permanently, such as that of a flag",
    .reach = REACH_OUTERMOST,
    .parameters = {FORK_PARAMETER},
    .before = "for (i = 0; i < n; i++)\n    if (found)\n        a[i] = b[i];\n"
              "    else\n        found = b[i] > 0;",
    .after = "for (next = 0; next < n && !found; next++)\n    found = b[next] > 0;\n"
             "for (i = next; i < n; i++)\n    a[i] = b[i];",
    .propose = propose,
};
