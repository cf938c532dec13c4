/* Building the winners into the whole program, and keeping those that are the same and faster.
 *
 * A nest may be a small part of a run, so there are two questions. Does each nest win where it
 * stands? Builds with timers around the nests answer that. Is the program no slower? Plain builds
 * answer that, except in a long program, where the timers cost nothing and more runs cost much. */
#include "tune/confirm.h"

#include "project/compare.h"
#include "tune/replay/capture.h"
#include "tune/statistics.h"
#include "tune/trial.h"
#include "tune/whole.h"

#include <math.h>

static const double long_program = 2;     /* seconds */
static const double shortest_call = 2e-6; /* that a timer can judge */
static const double large_gain = 1.1;
static const double race_seconds = 6; /* for a comparison that stays close */

/* The program with the present winners. */
typedef struct {
    SubjectList winners;
    Settings settings;
    StringList names;
    Rewrite rewrite;
    Version version;
    const Build *build;
    Likeness likeness; /* a failure to build is a difference too */
    double cost;       /* of its one run so far */
} Assembly;

static Assembly plan_assembly(const Tuner *tuner, const SubjectList *subjects)
{
    Assembly assembly = {.settings = tuner->fixed};
    assembly.settings.capacity = 0;
    for (int i = 0; i < subjects->count; i++) {
        Subject *subject = subjects->items[i];
        if (!subject->best)
            continue;
        VECTOR_PUSH(tuner->arena, &assembly.winners, subject);
        if (subject->nest == WHOLE_PROGRAM)
            continue;
        VECTOR_PUSH(tuner->arena, &assembly.names, subject->result->nest.name);
        for (int k = 0; k < subject->best->settings.count; k++)
            VECTOR_PUSH(tuner->arena, &assembly.settings, subject->best->settings.items[k]);
    }
    return assembly;
}

static Assembly assemble(Tuner *tuner, const SubjectList *subjects)
{
    Arena *arena = tuner->arena;
    Assembly assembly = plan_assembly(tuner, subjects);
    if (assembly.winners.count == 0)
        return assembly;
    assembly.rewrite = tuner_rewrite(arena, tuner, &assembly.settings, &assembly.names);
    assembly.likeness.difference = assembly.rewrite.run.error;
    if (assembly.likeness.difference)
        return assembly;
    assembly.version = tuner_version(arena, tuner, &assembly.rewrite);
    assembly.build = project_build(arena, tuner->project, &assembly.version);
    assembly.likeness.difference = assembly.build->error;
    if (assembly.likeness.difference)
        return assembly;
    const RecipeBuild *wishes = &assembly.rewrite.run.build;
    Outcome outcome = project_run(arena, tuner->project, assembly.build, &wishes->environment, 0);
    assembly.cost = whole_cost(tuner, &outcome);
    assembly.likeness = whole_compare(tuner, &assembly.version, wishes, &outcome);
    return assembly;
}

static void drop(Subject *subject, const char *why)
{
    subject->best = NULL;
    subject->result->why_not = why;
}

static void drop_broken(Tuner *tuner, Subject *subject, const Assembly *assembly)
{
    const char *problem = assembly->likeness.difference;
    bool has_run = assembly->build && !assembly->build->error;
    if (has_run)
        trial_report_difference(tuner, subject, subject->best->is_unproven, problem);
    trial_fail(subject, subject->best, has_run ? TRIAL_DIFFERED : TRIAL_NOT_COMPILED, problem);
    drop(subject, arena_printf(tuner->arena, "with its best variant the program %s: %s",
                               has_run ? "gives other results" : "does not build", problem));
}

/* The winners that give the original's results together. Where they do not, they are put in one by
 * one to find which are to blame. */
static Assembly assemble_sound(Tuner *tuner, const SubjectList *subjects)
{
    Assembly all = assemble(tuner, subjects);
    if (!all.likeness.difference || process_is_interrupted())
        return all;
    Assembly sound = {0};
    for (int i = 0; i < all.winners.count; i++) {
        SubjectList first = {.items = all.winners.items, .count = i + 1};
        Assembly more = all.winners.count == 1 ? all : assemble(tuner, &first);
        if (process_is_interrupted())
            break;
        if (more.likeness.difference)
            drop_broken(tuner, all.winners.items[i], &more);
        else
            sound = more;
    }
    return sound;
}

/* Interleaved runs of two builds. */
typedef struct {
    const Build *builds[2]; /* the original and the changed program */
    const RecipeBuild *wishes;
    SubjectList timed;
    Pairs *nests; /* for each of timed */
    Pairs whole;
    const char *problem;
} Race;

static void run_side(Tuner *tuner, Race *race, int side)
{
    static const RecipeBuild no_wishes;
    Arena *arena = arena_new();
    const RecipeBuild *wishes = side ? race->wishes : &no_wishes;
    TimedRun run = {0};
    if (race->timed.count > 0)
        run = capture_run(arena, tuner, race->builds[side], wishes, 0, 0);
    else
        run.outcome = project_run(arena, tuner->project, race->builds[side],
                                  side ? &wishes->environment : NULL, 0);
    double cost = whole_cost(tuner, &run.outcome);
    if (run.outcome.process.end != PROCESS_EXITED || isnan(cost))
        race->problem = arena_printf(tuner->arena, "when it was timed the %s program %s",
                                     side ? "changed" : "original",
                                     process_describe_end(arena, &run.outcome.process));
    pairs_set(&race->whole, side, cost);
    for (int i = 0; i < race->timed.count; i++)
        pairs_set(&race->nests[i], side, capture_seconds(arena, &run, race->timed.items[i]));
    arena_free(arena);
}

static bool is_settled(const Pairs *pairs)
{
    Speedup speedup = pairs_speedup(pairs);
    return speedup_is_settled(&speedup);
}

/* `is_known` says that the nests have won already, so that only a loss could change the verdict. */
static bool is_race_over(const Tuner *tuner, const Race *race, double seconds, bool is_known)
{
    int count = race->whole.count;
    if (count < 2)
        return false;
    if (count == PAIRS_MAX || (seconds > race_seconds && (count >= 4 || tuner->is_hurried)))
        return true;
    if ((seconds < 1 && count < 5) || (seconds < race_seconds && count < 3))
        return false;
    for (int i = 0; i < race->timed.count; i++)
        if (!is_settled(&race->nests[i]))
            return false;
    return race->timed.count > 0 || is_settled(&race->whole) || (is_known && count >= 5);
}

/* Which side goes first alternates, so that a drift favours neither. */
static void run_race(Tuner *tuner, Race *race, bool is_known)
{
    double start = tuner_now();
    while (!race->problem && !is_race_over(tuner, race, tuner_now() - start, is_known)) {
        int first = race->whole.count % 2;
        run_side(tuner, race, first);
        run_side(tuner, race, !first);
        race->whole.count++;
        for (int i = 0; i < race->timed.count; i++)
            race->nests[i].count++;
    }
}

static bool can_be_timed(const Tuner *tuner, const Subject *subject)
{
    return !subject->not_timed && !tuner->measure.pattern &&
           subject->seconds > shortest_call * (double)subject->calls;
}

static const Build *build_timed(Tuner *tuner, const Rewrite *rewrite, const SubjectList *timed)
{
    Version version = capture_timed_version(tuner->arena, tuner, rewrite, timed);
    return capture_build(tuner->arena, tuner, &version);
}

/* Times each winner inside the program. No pairs means that this could not be done. */
static Race race_nests(Tuner *tuner, const Assembly *assembly)
{
    Arena *arena = tuner->arena;
    Race race = {.wishes = &assembly->rewrite.run.build};
    for (int i = 0; i < assembly->winners.count; i++)
        if (can_be_timed(tuner, assembly->winners.items[i]))
            VECTOR_PUSH(arena, &race.timed, assembly->winners.items[i]);
    if (race.timed.count == 0)
        return race;
    Rewrite before = tuner_rewrite(arena, tuner, NULL, &(StringList){0});
    Rewrite after = tuner_fork_rewrite(arena, &assembly->rewrite);
    before.run.build = (RecipeBuild){0};
    race.nests = ARENA_ARRAY(arena, Pairs, race.timed.count);
    race.builds[0] = build_timed(tuner, &before, &race.timed);
    race.builds[1] = build_timed(tuner, &after, &race.timed);
    if (!race.builds[0]->error && !race.builds[1]->error)
        run_race(tuner, &race, false);
    return race.problem || race.whole.count == 0 ? (Race){0} : race;
}

/* Of a nest's speedups on the workloads: one that is a loss, else the first win, else the first. */
static Speedup telling_speedup(const Tuner *tuner, const Race *races, int nest)
{
    Speedup telling = pairs_speedup(&races[0].nests[nest]);
    for (int i = 1; i < tuner->workload_count && telling.high >= 1; i++) {
        if (races[i].timed.count == 0)
            continue;
        Speedup speedup = pairs_speedup(&races[i].nests[nest]);
        if (speedup.high < 1 || (speedup_wins(&speedup) && !speedup_wins(&telling)))
            telling = speedup;
    }
    return telling;
}

static const char *describe_loss(Arena *arena, const char *what, const Speedup *speedup)
{
    return arena_printf(arena, "%s runs at %s, which is %s", what, speedup_describe(arena, speedup),
                        speedup->high < 1 ? "slower" : "no clear gain");
}

/* Drops the nests that did not win. Returns whether there were any. */
static bool judge_nests(const Tuner *tuner, const Race *races)
{
    bool has_dropped = false;
    for (int i = 0; i < races[0].timed.count; i++) {
        Subject *subject = races[0].timed.items[i];
        Speedup speedup = subject->result->speedup = telling_speedup(tuner, races, i);
        if (speedup_wins(&speedup))
            continue;
        has_dropped = true;
        drop(subject, describe_loss(tuner->arena, "in the program its best variant", &speedup));
    }
    return has_dropped;
}

static bool all_have_won(const Assembly *assembly)
{
    for (int i = 0; i < assembly->winners.count; i++)
        if (assembly->winners.items[i]->nest == WHOLE_PROGRAM ||
            !speedup_wins(&assembly->winners.items[i]->result->speedup))
            return false;
    return true;
}

/* Whether the runs with timers can stand for plain ones: the one plain run agrees with them. */
static bool speaks_for_plain(const Race *race, const Assembly *assembly)
{
    if (race->whole.count == 0 || !all_have_won(assembly))
        return false;
    Speedup speedup = pairs_speedup(&race->whole);
    int64_t calls = 0;
    for (int i = 0; i < race->timed.count; i++)
        calls += race->timed.items[i]->calls;
    return speedup.before > long_program && (double)calls * 1e-4 < speedup.after &&
           assembly->cost < fmin(1.2 * speedup.after, speedup.before);
}

static void add_check(const Tuner *tuner, TuneResult *result, const char *sentence)
{
    VECTOR_PUSH(tuner->arena, &result->checks, sentence);
}

static void describe_checks(const Tuner *tuner, const Assembly *assembly, TuneResult *result)
{
    Arena *arena = tuner->arena;
    for (int i = 0; i < assembly->winners.count; i++) {
        const Subject *subject = assembly->winners.items[i];
        if (subject->sample_count == 0)
            continue;
        add_check(tuner, result,
                  arena_printf(arena,
                               "%s: all %" G_GINT64_FORMAT " elements that %d saved call%s may "
                               "write are the original's, %s",
                               subject->result->nest.name, subject->result->elements_compared,
                               subject->sample_count, subject->sample_count == 1 ? "" : "s",
                               tuner->context->may_reassociate
                                   ? "within the tolerance"
                                   : "bit for bit under -ffp-contract=off"));
    }
    reference_describe(arena, project_reference(tuner->project), &result->checks,
                       &result->assumptions);
    if (assembly->likeness.forgiven)
        add_check(tuner, result,
                  arena_printf(
                      arena,
                      "with your flags some digits of the output differ, because the "
                      "compiler fuses or reorders other operations (%s); built with "
                      "-ffp-contract=off -fno-fast-math, the original and the result give "
                      "the same output",
                      g_strdelimit(arena_strdup(arena, assembly->likeness.forgiven), "\n", ' ')));
}

static void keep(const Tuner *tuner, const Assembly *assembly, const Race *races,
                 TuneResult *result)
{
    result->speedup = pairs_speedup(&races[0].whole);
    if (tuner->measure.pattern && tuner->measure.is_maximized) {
        result->speedup.before = 1 / result->speedup.before;
        result->speedup.after = 1 / result->speedup.after;
    }
    result->version = assembly->version;
    result->settings = assembly->settings;
    result->build = assembly->rewrite.run.build;
    for (int i = 0; i < assembly->winners.count; i++) {
        const Subject *subject = assembly->winners.items[i];
        NestResult *own = subject->result;
        own->is_kept = true;
        own->best = subject->best->settings;
        if (subject->nest != WHOLE_PROGRAM)
            own->nest = assembly->rewrite.run.nests.items[subject->nest];
        for (int k = 0; k < own->nest.assumptions.count; k++)
            VECTOR_PUSH(tuner->arena, &result->assumptions, own->nest.assumptions.items[k]);
        if (own->speedup.runs == 0 || subject->nest == WHOLE_PROGRAM)
            own->speedup = result->speedup;
    }
    describe_checks(tuner, assembly, result);
    for (int i = 1; i < tuner->workload_count; i++) {
        Speedup speedup = pairs_speedup(&races[i].whole);
        add_check(tuner, result,
                  arena_printf(tuner->arena, "workload %d gives the same results, and runs at %s",
                               i + 1, speedup_describe(tuner->arena, &speedup)));
    }
}

/* Returns why nothing is to be kept, or NULL. */
static const char *judge_program(const Tuner *tuner, const Assembly *assembly, const Race *races)
{
    Speedup speedup = {0};
    bool has_won = all_have_won(assembly);
    for (int i = 0; i < tuner->workload_count; i++) {
        if (races[i].problem)
            return races[i].problem;
        speedup = pairs_speedup(&races[i].whole);
        has_won |= speedup_wins(&speedup);
        if (speedup.high < 1)
            break;
    }
    if (has_won && speedup.high >= 1)
        return NULL;
    return describe_loss(tuner->arena, "with it the whole program", &speedup);
}

/* An assembly for each workload, all with the same winners. Returns whether there are any. */
static bool assemble_all(Tuner *tuner, const SubjectList *subjects, Assembly *assemblies)
{
    tuner_show(tuner, "checking the whole program");
    for (int i = 0; i < tuner->workload_count;) {
        tuner_select(tuner, i);
        assemblies[i] = assemble_sound(tuner, subjects);
        if (process_is_interrupted() || assemblies[i].winners.count == 0)
            return false;
        i = assemblies[i].winners.count < assemblies[0].winners.count ? 0 : i + 1;
    }
    tuner_show(tuner, "timing the whole program");
    return true;
}

/* A nest that cannot be timed in the program must not ride on the gains of others, nor sink them.
 * So among several it needs a clear win from its own final or, where that was too long to run, a
 * large one from its trial. */
static void drop_doubtful(const Tuner *tuner, const SubjectList *subjects)
{
    int winners = plan_assembly(tuner, subjects).winners.count;
    for (int i = 0; i < subjects->count && winners > 1; i++) {
        Subject *subject = subjects->items[i];
        const Speedup *speedup = &subject->result->speedup;
        if (!subject->best || subject->nest == WHOLE_PROGRAM || can_be_timed(tuner, subject) ||
            speedup_wins(speedup) || (speedup->runs == 0 && speedup->ratio > large_gain))
            continue;
        drop(subject,
             arena_printf(tuner->arena,
                          "its best variant ran at %.2fx alone, but not clear of the noise",
                          speedup->ratio));
    }
}

static void confirm(Tuner *tuner, const SubjectList *subjects, TuneResult *result)
{
    Assembly assemblies[TUNE_MAX_WORKLOADS] = {0};
    Race races[TUNE_MAX_WORKLOADS] = {0};
    drop_doubtful(tuner, subjects);
    if (!assemble_all(tuner, subjects, assemblies))
        return;
    for (int i = 0; i < tuner->workload_count; i++) {
        tuner_select(tuner, i);
        races[i] = race_nests(tuner, &assemblies[i]);
    }
    bool has_dropped = !process_is_interrupted() && judge_nests(tuner, races);
    if (has_dropped && !assemble_all(tuner, subjects, assemblies))
        return;
    for (int i = 0; i < tuner->workload_count; i++) {
        tuner_select(tuner, i);
        if (!has_dropped && speaks_for_plain(&races[i], &assemblies[i]))
            continue;
        races[i] = (Race){.builds = {project_original(tuner->project), assemblies[i].build},
                          .wishes = &assemblies[i].rewrite.run.build};
        run_race(tuner, &races[i], all_have_won(&assemblies[i]));
    }
    tuner_select(tuner, 0);
    if (process_is_interrupted())
        return;
    const char *loss = judge_program(tuner, assemblies, races);
    for (int i = 0; loss && i < assemblies->winners.count; i++)
        drop(assemblies->winners.items[i], loss);
    if (!loss)
        keep(tuner, assemblies, races, result);
}

bool confirm_winners(Tuner *tuner, const SubjectList *subjects, TuneResult *result)
{
    confirm(tuner, subjects, result);
    tuner_select(tuner, 0);
    return !process_is_interrupted() || result->speedup.runs > 0;
}
