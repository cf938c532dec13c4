/* Interleaved runs of two builds, until it is clear which is faster. */
#include "tune/confirm/race.h"

#include "tune/replay/capture.h"
#include "tune/whole.h"

#include <string.h>
#include <time.h>
#include <unistd.h>

static const double race_seconds = 6; /* after which a clear verdict needs only two pairs */

static const double large_gain = 1.1;

/* How long a race goes on undecided: the larger the gain seems, the more would be lost by giving
 * up. It ends once it has had both the seconds and the least pairs, or the most. */
static const struct {
    double ratio, seconds;
    int least, most;
} patience[] = {{1.2, 60, 10, PAIRS_MAX}, {1.03, 20, 6, PAIRS_MAX}, {0, 6, 4, 30}};

/* Returns the processor time that the run took. */
static double run_side(Tuner *tuner, Race *race, int side)
{
    static const RecipeBuild no_options;
    Arena *arena = arena_new();
    const RecipeBuild *build_options = race->build_options[side];
    TimedRun run = {0};
    if (race->timed.count > 0)
        run = capture_run(arena, tuner, race->builds[side],
                          build_options ? build_options : &no_options, 0, 0);
    else
        run.outcome = project_run(arena, tuner->project, race->builds[side],
                                  build_options ? &build_options->environment : NULL, 0);
    double cost = whole_cost(tuner, &run.outcome);
    if (!process_succeeded(&run.outcome.process) || isnan(cost))
        race->problem = arena_printf(tuner->arena, "when it was timed the %s program %s",
                                     side ? "changed" : "original",
                                     process_describe_end(arena, &run.outcome.process));
    pairs_set(&race->whole, side, cost);
    for (int i = 0; i < race->timed.count; i++)
        pairs_set(&race->nests[i], side, capture_seconds(arena, &run, race->timed.items[i]));
    arena_free(arena);
    return run.outcome.process.usage.user_seconds + run.outcome.process.usage.kernel_seconds;
}

/* The largest speedup that is not yet settled; 0 if all are. A few disturbed runs do not end the
 * hope of an expected one. */
static double best_hope(const Race *race)
{
    const Speedup pool = pairs_pool(race->nests, race->timed.count);
    const bool has_pool_won = pool.low > 1 && speedup_has_margin(&pool);
    double hope = 0;
    for (int i = 0; i < MAX(race->timed.count, 1); i++) {
        Speedup speedup = pairs_speedup(race->timed.count > 0 ? &race->nests[i] : &race->whole);
        if (!speedup_is_settled(&speedup) && !(has_pool_won && speedup_is_inconclusive(&speedup)))
            hope = fmax(hope, fmax(speedup.ratio, fmin(race->expected, speedup.high)));
    }
    return hope;
}

static bool is_over(const Tuner *tuner, const Race *race, double seconds)
{
    int count = race->whole.count;
    if (count < 2 || (seconds < 1 && count < 5) || (seconds < race_seconds && count < 3))
        return false;
    double hope = best_hope(race);
    if (hope == 0 || ((tuner->is_hurried || race->is_brief) && seconds > race_seconds))
        return true;
    size_t row = 0;
    while (hope < patience[row].ratio)
        row++;
    /* Only the verdict on a large gain of the whole program is worth going over the budget. */
    const bool is_cut =
        tuner_now() > tuner->deadline && (hope < large_gain || race->timed.count > 0);
    return count >= patience[row].most ||
           (seconds > (is_cut ? race_seconds : patience[row].seconds) &&
            count >= patience[row].least);
}

/* Seconds since the machine started, summed over its processors. */
typedef struct {
    double all, busy;
} MachineTime;

/* The first line of /proc/stat: user, nice, system, idle, iowait, irq, softirq, steal. */
static MachineTime machine_time(void)
{
    enum { IDLE = 3, IO_WAIT = 4, COLUMNS = 8 };
    g_autofree char *text = NULL;
    MachineTime time = {0};
    if (!g_file_get_contents("/proc/stat", &text, NULL, NULL) || !g_str_has_prefix(text, "cpu "))
        return time;
    char *rest = text + strlen("cpu ");
    for (int i = 0; i < COLUMNS; i++) {
        double seconds = g_ascii_strtod(rest, &rest) / (double)sysconf(_SC_CLK_TCK);
        time.all += seconds;
        time.busy += i == IDLE || i == IO_WAIT ? 0 : seconds;
    }
    return time;
}

/* Which side goes first alternates, so that a drift favours neither. */
void race_run(Tuner *tuner, Race *race)
{
    const double start = tuner_now();
    const MachineTime before = machine_time();
    double own = -(double)clock() / CLOCKS_PER_SEC;
    race->nests = ARENA_ARRAY(tuner->arena, Pairs, race->timed.count);
    while (!race->problem && !is_over(tuner, race, tuner_now() - start)) {
        int first = race->whole.count % 2;
        own += run_side(tuner, race, first);
        own += run_side(tuner, race, !first);
        race->whole.count++;
        for (int i = 0; i < race->timed.count; i++)
            race->nests[i].count++;
    }
    own += (double)clock() / CLOCKS_PER_SEC;
    const MachineTime after = machine_time();
    /* The kernel counts in ticks, so a short race tells nothing. */
    if (after.all - before.all > 0.2)
        race->load = fmax(0, (after.busy - before.busy - own) / (after.all - before.all));
}
