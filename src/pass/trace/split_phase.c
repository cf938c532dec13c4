/* Splitting at a phase change: where one side of a branch leaves the test as it is, the loop never
 * comes back from that side. It runs until the test first leads there, and a loop without the
 * branch does the rest. The iterations keep their order. */
#include "rewrite/trace/cursor.h"
#include "rewrite/trace/fork.h"

enum { BRANCH };

static bool is_final(const Fork *fork, const Expr *test, bool outcome)
{
    const Counted side = fork_side(fork, outcome);
    const Effects effects = effects_of_stmt(side.unit, side.stmt);
    return !expr_mentions(test, side.counter) && effects_leave_alone(side.unit, &effects, test);
}

static Verdict split(const PassContext *context, const Fork *fork, const PassArgs *args)
{
    (void)context;
    (void)args;
    const Counted *loop = fork->loop;
    Arena *arena = loop->arena;
    const Expr *test = fork_early_test(fork);
    const bool last = test && is_final(fork, test, true);
    if (!test || last == is_final(fork, test, false))
        return pass_refuse(loop->site, fork->items.items[fork->index]->span, "no-phase",
                           last ? "'%s' never changes; the pass 'unswitch' may help"
                                : "'%s' may change after either outcome",
                           expr_describe(arena, fork->test));
    const Counted early = fork_side(fork, !last), late = fork_side(fork, last);
    const Cursor next = cursor_new(loop, "next");
    const Stmt *body =
        REWRITE_BLOCK(arena, counted_instance(&early, next.value), cursor_advance(&next, 1));
    const Stmt *phase =
        CURSOR_WHILE(&next, body, cursor_has(&next, 1), last ? rewrite_negate(arena, test) : test);
    return pass_accept(loop->site, fork_tidy(fork, cursor_walk(&next, phase, &late)),
                       "split %s where %s turns %s", loop->counter->name,
                       expr_describe(arena, fork->test), last ? "true" : "false");
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    return fork_propose(context, site, args, &args->values[BRANCH], split);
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
