/* Keeping the winners that are the same and faster in the whole program.
 *
 * A nest may be a small part of a run, so there are two questions. Does each nest win where it
 * stands? Builds with timers around the nests answer that, as long as they agree with the profile.
 * Is the program faster? Only plain builds answer that, and nothing is kept unless it is. */
#include "tune/confirm.h"

#include "effects/effects.h"
#include "tune/bits.h"
#include "tune/evidence.h"
#include "tune/replay/capture.h"

static const double shortest_call = 2e-6; /* that a timer can judge */
static const double large_gain = 1.1;
static const double busy_load = 0.25;

/* A timer contradicts the profile if it gives a nest this many times its share, and so much of the
 * whole run besides. */
static const double profile_factor = 1.5, profile_slack = 0.03;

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
    Race race = {.wishes = {NULL, &assembly->rewrite.run.build},
                 .is_brief = assembly->winners.count == 1};
    for (int i = 0; i < assembly->winners.count; i++)
        if (can_be_timed(tuner, assembly->winners.items[i]))
            VECTOR_PUSH(arena, &race.timed, assembly->winners.items[i]);
    if (race.timed.count == 0)
        return race;
    Rewrite before = tuner_rewrite(arena, tuner, NULL, &(StringList){0});
    Rewrite after = tuner_fork_rewrite(arena, &assembly->rewrite);
    before.run.build = (RecipeBuild){0};
    race.builds[0] = build_timed(tuner, &before, &race.timed);
    race.builds[1] = build_timed(tuner, &after, &race.timed);
    if (!race.builds[0]->error && !race.builds[1]->error)
        race_run(tuner, &race);
    return race.problem || race.whole.count == 0 ? (Race){0} : race;
}

/* Of speedups on two workloads: one that is a loss, else a win, else the first. */
static Speedup more_telling(Speedup first, Speedup other)
{
    bool is_better = speedup_wins(&other) && !speedup_wins(&first);
    return first.high >= 1 && (other.high < 1 || is_better) ? other : first;
}

static Speedup telling_speedup(const Tuner *tuner, const Race *races, int nest)
{
    Speedup telling = pairs_speedup(&races[0].nests[nest]);
    for (int i = 1; i < tuner->workload_count; i++)
        if (races[i].timed.count > 0)
            telling = more_telling(telling, pairs_speedup(&races[i].nests[nest]));
    return telling;
}

static void drop_loser(Arena *arena, Subject *subject, const char *what, const Speedup *speedup)
{
    subject->result->is_inconclusive = speedup_is_inconclusive(speedup);
    const char *verdict = speedup->high < 1 ? "slower" : "no gain";
    assembly_drop(subject,
                  arena_printf(arena, "%s runs at %s, which is %s", what,
                               speedup_describe(arena, speedup),
                               subject->result->is_inconclusive ? "inconclusive" : verdict));
}

typedef struct {
    const Unit *unit;
    bool is_found;
} LoopSearch;

static bool find_called_loop(const Expr *expr, void *context)
{
    LoopSearch *search = context;
    const Routine *callee = expr->kind == EXPR_CALL ? effects_callee(search->unit, expr) : NULL;
    search->is_found |= callee && stmt_loop_depth(callee->body) > 0;
    return true;
}

/* A nest's share of the profile; 0 if that is not known. The loops that it calls have their own. */
static double profiled_share(const Tuner *tuner, const Subject *subject)
{
    if (!subject->site.stmt)
        return 0;
    LoopSearch search = {.unit = subject->site.unit};
    stmt_walk_exprs(subject->site.stmt, find_called_loop, &search);
    double share = 0;
    for (int i = 0; i < tuner->options->profile.count && !search.is_found; i++) {
        const ProfiledLoop *loop = &tuner->options->profile.items[i];
        share += span_contains(subject->result->nest.span, loop->span) ? loop->share : 0;
    }
    return share;
}

/* The most that the profile lets a nest have of a plain run's time. */
static double profiled_seconds(const Tuner *tuner, const Subject *subject)
{
    double share = profiled_share(tuner, subject);
    return reference_seconds(project_reference(tuner->project)) * (share > 0 ? share : 1);
}

/* A timer is a call, and may change how the code around it is compiled. The profile is rough, so
 * the whole run has to be slower too. The fastest runs are compared, which other work disturbed
 * least. */
static bool contradicts_profile(const Tuner *tuner, const Race *race, int nest)
{
    double plain = reference_seconds(project_reference(tuner->project));
    double profiled = profiled_seconds(tuner, race->timed.items[nest]);
    double timed = INFINITY, whole = INFINITY;
    for (int i = 0; i < race->whole.count; i++) {
        timed = fmin(timed, race->nests[nest].before[i]);
        whole = fmin(whole, race->whole.before[i]);
    }
    return plain > 0 && timed > (profile_factor * profiled) + (profile_slack * plain) &&
           whole > plain + ((timed - profiled) / 2);
}

/* A nest's speedup from what it saves in plain runs, `gain`, and its time in the profile. That time
 * is rough, so the timer's figure stays as a ceiling. */
static void correct_speedup(const Tuner *tuner, Subject *subject, const Speedup *gain)
{
    Speedup *own = &subject->result->speedup;
    double before = profiled_seconds(tuner, subject);
    const double gains[] = {gain->low, gain->ratio, gain->high};
    double *figures[] = {&own->low, &own->ratio, &own->high};
    for (size_t i = 0; i < G_N_ELEMENTS(gains); i++) {
        double after = before - (gain->before * (1 - (1 / gains[i])));
        *figures[i] = fmax(gains[i], after > 0 ? fmin(*figures[i], before / after) : *figures[i]);
    }
    own->before = before;
    own->after = before / own->ratio;
    own->runs = gain->runs;
}

/* Races plain builds with and without one of the winners, unless it is the last. */
static void judge_by_absence(Tuner *tuner, const SubjectList *subjects, Subject *subject)
{
    SubjectList others = {0};
    for (int i = 0; i < subjects->count; i++)
        if (subjects->items[i] != subject && subjects->items[i]->best)
            VECTOR_PUSH(tuner->arena, &others, subjects->items[i]);
    if (others.count == 0)
        return;
    Assembly without = assembly_build(tuner, &others), with = assembly_build(tuner, subjects);
    Race race = {.builds = {without.build, with.build},
                 .wishes = {&without.rewrite.run.build, &with.rewrite.run.build},
                 .problem = with.likeness.difference ? with.likeness.difference
                                                     : without.likeness.difference};
    race_run(tuner, &race);
    if (process_is_interrupted())
        return;
    if (race.problem) {
        assembly_drop(subject, race.problem);
        return;
    }
    Speedup gain = pairs_speedup(&race.whole);
    correct_speedup(tuner, subject, &gain);
    if (gain.low <= 1)
        drop_loser(tuner->arena, subject, "a timer slows it, and without one the program with it",
                   &gain);
}

/* Drops the nests that did not win. A lone winner is left to the plain builds unless it lost. */
static void judge_nests(Tuner *tuner, const Assembly *assembly, const Race *races)
{
    const SubjectList *timed = &races[0].timed;
    const bool is_alone = assembly->winners.count == 1;
    for (int i = 0; i < timed->count; i++) {
        Subject *subject = timed->items[i];
        subject->result->speedup = telling_speedup(tuner, races, i);
        subject->is_mistimed = contradicts_profile(tuner, races, i);
        const Speedup *speedup = &subject->result->speedup;
        if (!subject->is_mistimed && !speedup_wins(speedup) &&
            !(is_alone && speedup_is_inconclusive(speedup)))
            drop_loser(tuner->arena, subject, "in the program its best variant", speedup);
    }
    for (int i = 0; i < timed->count && !process_is_interrupted(); i++)
        if (timed->items[i]->is_mistimed)
            judge_by_absence(tuner, &assembly->winners, timed->items[i]);
}

/* Holds the nests' figures against the whole program's, which is the one to trust. */
static void check_figures(const Tuner *tuner, const SubjectList *winners, TuneResult *result)
{
    Arena *arena = tuner->arena;
    double left = 1;
    for (int i = 0; i < winners->count; i++) {
        Subject *subject = winners->items[i];
        const NestResult *own = subject->result;
        if (subject->is_mistimed && winners->count == 1)
            correct_speedup(tuner, subject, &result->speedup);
        if (subject->is_mistimed)
            VECTOR_PUSH(arena, &result->assumptions,
                        arena_printf(arena,
                                     "%s: a timer around it slows it, so its speedup is worked out "
                                     "from plain runs and the profile",
                                     own->nest.name));
        left -= profiled_share(tuner, subject) * (1 - (1 / own->speedup.ratio));
    }
    /* By these figures the program would save twice what it does at most. */
    if (!tuner->measure.pattern && 1 - left > 2 * (1 - (1 / result->speedup.high)))
        VECTOR_PUSH(
            arena, &result->assumptions,
            "the nests' speedups promise more than the whole program gains; go by the whole");
}

static void keep(Tuner *tuner, const Assembly *assembly, const Race *races, TuneResult *result)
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
    evidence_describe(tuner, assembly, races, result);
    check_figures(tuner, &assembly->winners, result);
}

/* Drops all winners unless the program gains on one workload and loses on none. Returns whether
 * they stay. */
static bool judge_program(const Tuner *tuner, const SubjectList *winners, const Race *races,
                          TuneResult *result)
{
    const char *problem = NULL;
    for (int i = 0; i < tuner->workload_count && !problem; i++)
        problem = races[i].problem;
    Speedup telling = problem ? (Speedup){0} : pairs_speedup(&races[0].whole);
    for (int i = 1; i < tuner->workload_count && telling.high >= 1; i++)
        telling = more_telling(telling, pairs_speedup(&races[i].whole));
    if (speedup_wins(&telling))
        return true;
    result->rejected = telling;
    for (int i = 0; i < winners->count && !problem; i++)
        if (winners->items[i]->is_mistimed)
            correct_speedup(tuner, winners->items[i], &telling);
    for (int i = 0; i < winners->count; i++)
        if (problem)
            assembly_drop(winners->items[i], problem);
        else
            drop_loser(tuner->arena, winners->items[i], "with it the whole program", &telling);
    return false;
}

static void note_load(const Tuner *tuner, const Race *races, TuneResult *result)
{
    for (int i = 0; i < tuner->workload_count; i++)
        result->load = fmax(result->load, races[i].load);
}

/* An assembly for each workload, all with the same winners. Returns whether there are any. */
static bool assemble_all(Tuner *tuner, const SubjectList *subjects, Assembly *assemblies)
{
    tuner_show(tuner, "checking the whole program");
    for (int i = 0; i < tuner->workload_count;) {
        tuner_select(tuner, i);
        assemblies[i] = assembly_sound(tuner, subjects);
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
    int winners = assembly_plan(tuner, subjects).winners.count;
    for (int i = 0; i < subjects->count && winners > 1; i++) {
        Subject *subject = subjects->items[i];
        const Speedup *speedup = &subject->result->speedup;
        if (!subject->best || subject->nest == WHOLE_PROGRAM || can_be_timed(tuner, subject) ||
            speedup_wins(speedup) || (speedup->runs == 0 && speedup->ratio > large_gain))
            continue;
        subject->result->is_inconclusive = true;
        assembly_drop(
            subject, arena_printf(tuner->arena,
                                  "its best variant ran at %.2fx alone, but not clear of the noise",
                                  speedup->ratio));
    }
}

static void confirm(Tuner *tuner, const SubjectList *subjects, TuneResult *result)
{
    Assembly assemblies[TUNE_MAX_WORKLOADS] = {0};
    Race races[TUNE_MAX_WORKLOADS] = {0};
    drop_doubtful(tuner, subjects);
    bits_check(tuner, subjects);
    if (!assemble_all(tuner, subjects, assemblies))
        return;
    for (int i = 0; i < tuner->workload_count; i++) {
        tuner_select(tuner, i);
        races[i] = race_nests(tuner, &assemblies[i]);
    }
    tuner_select(tuner, 0);
    if (process_is_interrupted())
        return;
    note_load(tuner, races, result);
    judge_nests(tuner, assemblies, races);
    bool has_dropped = assembly_plan(tuner, subjects).winners.count < assemblies->winners.count;
    if (has_dropped && !assemble_all(tuner, subjects, assemblies))
        return;
    for (int i = 0; i < tuner->workload_count; i++) {
        tuner_select(tuner, i);
        races[i] = (Race){.builds = {project_original(tuner->project), assemblies[i].build},
                          .wishes = {NULL, &assemblies[i].rewrite.run.build}};
        race_run(tuner, &races[i]);
    }
    tuner_select(tuner, 0);
    if (process_is_interrupted())
        return;
    note_load(tuner, races, result);
    if (judge_program(tuner, &assemblies->winners, races, result))
        keep(tuner, assemblies, races, result);
}

bool confirm_winners(Tuner *tuner, const SubjectList *subjects, TuneResult *result)
{
    confirm(tuner, subjects, result);
    tuner_select(tuner, 0);
    if (process_is_interrupted() && result->speedup.runs == 0)
        return false;
    if (result->load > busy_load)
        VECTOR_PUSH(tuner->arena, &result->assumptions,
                    arena_printf(tuner->arena,
                                 "the machine was busy: other work took %.0f%% of its processors "
                                 "during the timing, so the figures may differ when it is quiet",
                                 100 * result->load));
    return true;
}
