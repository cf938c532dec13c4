/* Unrolling by the period of a branch, with each copy specialised for the outcome that a pattern
 * expects. Iterations keep their order, and other outcomes cost only time.
 *
 * Where the tests can be made ahead, a scan finds how many periods follow the pattern, and those
 * run in a loop without the branch. Otherwise each copy makes its test, and leaves the trace if the
 * outcome is the other one; the compiler then carries what it knows from one copy to the next. */
#include "rewrite/trace/runs.h"

#include <string.h>

enum { PATTERN, BRANCH, AHEAD, BLOCK };
enum { LONGEST_PERIOD = 32 };

typedef struct {
    bool outcomes[LONGEST_PERIOD];
    int period; /* 0 if the text is no pattern */
} Pattern;

static Pattern read_pattern(const char *text)
{
    Pattern pattern = {0};
    const size_t length = strlen(text);
    if (length > LONGEST_PERIOD || strspn(text, "tf") < length)
        return pattern;
    for (; *text; text++)
        pattern.outcomes[pattern.period++] = *text == 't';
    return pattern;
}

static const Stmt *with_scan(const Branch *branch, const Pattern *pattern, const Expr *test,
                             int64_t block)
{
    const Counted *loop = branch->loop;
    const Runs runs = runs_new(branch, test, block);
    const Stmt *single = REWRITE_BLOCK(loop->arena, counted_instance(loop, runs.start.value),
                                       cursor_advance(&runs.start, 1));
    return runs_repeat(
        &runs, REWRITE_BLOCK(loop->arena, runs_take(&runs, pattern->outcomes, pattern->period),
                             build_if(loop->arena, cursor_has(&runs.start, 1), single, NULL)));
}

/* One iteration of the trace, and the step to the next. */
static const Stmt *trace_step(const Branch *branch, const Cursor *next, bool expected)
{
    Counted copy = *branch->loop;
    Arena *arena = copy.arena;
    const StmtList usual = branch_rest(branch, expected), other = branch_rest(branch, !expected);
    const Stmt *leave = REWRITE_BLOCK(arena, rewrite_block(arena, &other), cursor_advance(next, 1),
                                      cursor_jump(next, JUMP_CONTINUE));
    StmtList items = rewrite_slice(&branch->items, 0, branch->index);
    VECTOR_PUSH(arena, &items,
                build_if(arena, expected ? rewrite_negate(arena, branch->test) : branch->test,
                         leave, NULL));
    rewrite_append(arena, &items, &usual);
    copy.body = rewrite_block(arena, &items);
    return REWRITE_BLOCK(arena, counted_instance(&copy, next->value), cursor_advance(next, 1));
}

static const Stmt *with_exits(const Branch *branch, const Pattern *pattern)
{
    const Counted *loop = branch->loop;
    Arena *arena = loop->arena;
    const Cursor next = cursor_new(loop, "next");
    StmtList steps = {0};
    for (int i = 0; i < pattern->period; i++)
        VECTOR_PUSH(arena, &steps, trace_step(branch, &next, pattern->outcomes[i]));
    const Stmt *trace =
        CURSOR_WHILE(&next, rewrite_block(arena, &steps), cursor_has(&next, pattern->period));
    return counted_if_runs(loop, cursor_walk(&next, trace, loop));
}

static Verdict unroll(const PassContext *context, const Branch *branch, const PassArgs *args)
{
    const Counted *loop = branch->loop;
    const char *text = args->values[PATTERN].text;
    const Pattern pattern = read_pattern(text);
    if (pattern.period == 0)
        return pass_refuse(loop->site, loop->stmt->span, "bad-pattern",
                           "a pattern is up to %d of the letters t and f, not '%s'", LONGEST_PERIOD,
                           text);
    if (!type_is_scalar(branch->test->type))
        return pass_refuse(loop->site, branch->test->span, "opaque", "'%s' is no plain value",
                           expr_describe(loop->arena, branch->test));
    const Lookahead lookahead =
        args->values[AHEAD].integers[0] ? branch_look_ahead(context, branch) : (Lookahead){0};
    Verdict verdict =
        pass_accept(loop->site,
                    lookahead.test ? with_scan(branch, &pattern, lookahead.test,
                                               args->values[BLOCK].integers[0])
                                   : with_exits(branch, &pattern),
                    "unrolled %s by %d along the pattern %s of %s", loop->counter->name,
                    pattern.period, text, expr_describe(loop->arena, branch->test));
    verdict.needs = lookahead.needs;
    return verdict;
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    return branch_propose(context, site, args, &args->values[BRANCH], unroll);
}

const Pass pass_unroll_trace = {
    .name = "unroll-trace",
    .summary = "unroll by a branch's pattern, with each copy specialised for its outcome",
    .reach = REACH_OUTERMOST,
    .parameters = {{"pattern", ARGUMENT_TEXT, "tf", 0, 0, NULL,
                    "the usual outcomes in one period, as t for true and f for false"},
                   FORK_PARAMETER,
                   {"ahead", ARGUMENT_SWITCH, "true", 0, 0, NULL,
                    "make the tests ahead of the iterations, where that is legal"},
                   RUNS_BLOCK_PARAMETER},
    .before = "for (i = 0; i < n; i++)\n    a[i] = kind[i] ? b[i] / c[i] : 0;",
    .after = "/* for as many pairs as have kind[i] && !kind[i + 1] */\n"
             "for (i = start; i < end; i += 2) {\n    a[i] = b[i] / c[i];\n    a[i + 1] = 0;\n}\n"
             "/* then one iteration as it was, and again */",
    .propose = propose,
};
