/* Each winner's own speedup, from builds with timers around the nests. Where a timer contradicts
 * the profile, plain builds with and without the nest decide. */
#include "tune/confirm/nest_timing.h"

#include "tune/replay/capture.h"

static const double shortest_call = 2e-6;  /* that a timer can judge */
static const double least_seconds = 1e-12; /* less means that the timer was never reached */

/* A timer contradicts the profile if it gives a nest this many times its share, and so much of the
 * whole run besides. */
static const double profile_factor = 1.5, profile_slack = 0.03;

/* A nest's share of the profile, with all that it calls; 0 if that is not known. */
static double profiled_share(const Tuner *tuner, const TuneTarget *target)
{
    return inclusive_share(&tuner->options->profile, target->result->nest.span);
}

/* The most that the profile lets a nest have of a plain run's time. */
static double profiled_seconds(const Tuner *tuner, const TuneTarget *target)
{
    double share = profiled_share(tuner, target);
    return reference_seconds(project_reference(tuner->project)) * (share > 0 ? share : 1);
}

static bool exceeds_profile(const Tuner *tuner, const TuneTarget *target, double timed)
{
    const double plain = reference_seconds(project_reference(tuner->project));
    return plain > 0 &&
           timed > (profile_factor * profiled_seconds(tuner, target)) + (profile_slack * plain);
}

bool nest_timing_is_known(const Tuner *tuner, const TuneTarget *target)
{
    return target->best && target->best->final && tuner->workload_count == 1 &&
           !exceeds_profile(tuner, target, target->seconds);
}

bool nest_timing_is_possible(const Tuner *tuner, const TuneTarget *target)
{
    return !target->not_timed && !tuner->measure.pattern && !tuner->skips_timers &&
           !nest_timing_is_known(tuner, target) &&
           target->seconds > shortest_call * (double)target->calls;
}

static const Build *build_timed(Tuner *tuner, const Rewrite *rewrite, const TuneTargets *timed)
{
    Version version = capture_timed_version(tuner->arena, tuner, rewrite, timed);
    return project_build_probed(tuner->arena, tuner->project, &version);
}

Race nest_timing_run(Tuner *tuner, const Assembly *assembly)
{
    Arena *arena = tuner->arena;
    Race race = {.build_options = {NULL, &assembly->rewrite.run.build},
                 .is_brief = assembly->winners.count == 1};
    for (int i = 0; i < assembly->winners.count; i++)
        if (nest_timing_is_possible(tuner, assembly->winners.items[i]))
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

static Speedup decisive_speedup(const Tuner *tuner, const Race *races, int nest)
{
    Speedup decisive = pairs_speedup(&races[0].nests[nest]);
    for (int i = 1; i < tuner->workload_count; i++)
        if (races[i].timed.count > 0)
            decisive = speedup_decisive(decisive, pairs_speedup(&races[i].nests[nest]));
    return decisive;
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
    return exceeds_profile(tuner, race->timed.items[nest], timed) &&
           whole > plain + ((timed - profiled) / 2);
}

void nest_timing_correct(const Tuner *tuner, TuneTarget *target, const Speedup *gain)
{
    Speedup *own = &target->result->speedup;
    double before = profiled_seconds(tuner, target);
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
static void judge_by_absence(Tuner *tuner, const TuneTargets *targets, TuneTarget *target)
{
    TuneTargets others = {0};
    for (int i = 0; i < targets->count; i++)
        if (targets->items[i] != target && targets->items[i]->best)
            VECTOR_PUSH(tuner->arena, &others, targets->items[i]);
    if (others.count == 0)
        return;
    Assembly without = assembly_build(tuner, &others), with = assembly_build(tuner, targets);
    Race race = {.builds = {without.build, with.build},
                 .build_options = {&without.rewrite.run.build, &with.rewrite.run.build},
                 .problem =
                     with.match.difference ? with.match.difference : without.match.difference};
    race_run(tuner, &race);
    if (process_is_interrupted())
        return;
    if (race.problem) {
        assembly_drop(target, race.problem);
        return;
    }
    Speedup gain = pairs_speedup(&race.whole);
    nest_timing_correct(tuner, target, &gain);
    if (gain.low <= 1)
        assembly_drop_loser(
            tuner->arena, target,
            "a timer slows it, so it was judged without one: with it the whole program", &gain);
}

void nest_timing_judge(Tuner *tuner, const Assembly *assembly, const Race *races)
{
    const TuneTargets *timed = &races[0].timed;
    const bool is_alone = assembly->winners.count == 1;
    const Speedup pool = pairs_pool(races[0].nests, timed->count);
    for (int i = 0; i < timed->count; i++) {
        TuneTarget *target = timed->items[i];
        target->result->speedup = decisive_speedup(tuner, races, i);
        target->is_mistimed = contradicts_profile(tuner, races, i);
        const Speedup *speedup = &target->result->speedup;
        target->is_pooled = pool.low > 1 && !target->is_mistimed &&
                            speedup_is_inconclusive(speedup) && speedup->ratio > 1;
        if (speedup->after < least_seconds && !is_alone)
            assembly_drop(target, "the rewrite of the nest that calls it has taken its place");
        else if (!target->is_mistimed && !target->is_pooled && !speedup_wins(speedup) &&
                 !(is_alone && speedup_is_inconclusive(speedup)))
            assembly_drop_loser(tuner->arena, target, "in the program its best variant", speedup);
    }
    for (int i = 0; i < timed->count && !process_is_interrupted(); i++)
        if (timed->items[i]->is_mistimed && timed->items[i]->best)
            judge_by_absence(tuner, &assembly->winners, timed->items[i]);
}

void nest_timing_check(const Tuner *tuner, const TuneTargets *winners, TuneResult *result)
{
    Arena *arena = tuner->arena;
    double left = 1;
    GString *pooled = arena_string(arena);
    for (int i = 0; i < winners->count; i++) {
        TuneTarget *target = winners->items[i];
        const NestResult *own = target->result;
        if (target->is_mistimed && winners->count == 1)
            nest_timing_correct(tuner, target, &result->speedup);
        if (target->is_mistimed)
            VECTOR_PUSH(arena, &result->assumptions,
                        arena_printf(arena,
                                     "%s: a timer around it slows it, so its speedup is worked out "
                                     "from plain runs and the profile",
                                     own->nest.name));
        if (target->is_pooled)
            g_string_append_printf(pooled, "%s%s", pooled->len ? ", " : "", own->nest.name);
        left -= profiled_share(tuner, target) * (1 - (1 / own->speedup.ratio));
    }
    if (pooled->len > 0)
        VECTOR_PUSH(arena, &result->assumptions,
                    arena_printf(arena, "the gains of %s are significant only when taken together",
                                 pooled->str));
    /* By these figures the program would save twice what it does at most. */
    if (!tuner->measure.pattern && 1 - left > 2 * (1 - (1 / result->speedup.high)))
        VECTOR_PUSH(arena, &result->assumptions,
                    "the nests' speedups promise more than the whole program gains; trust the "
                    "whole program's figure");
}
