/* Keeping the winners that are the same and faster in the whole program.
 *
 * A nest may be a small part of a run, so there are two questions. Does each nest win where it
 * stands? Builds with timers around the nests answer that, as long as they agree with the profile.
 * Is the program faster? Only plain builds answer that, and nothing is kept unless it is. */
#include "tune/confirm/confirm.h"

#include "tune/budget.h"
#include "tune/confirm/bits.h"
#include "tune/confirm/evidence.h"
#include "tune/confirm/nest_timing.h"

static const double large_gain = 1.1;
static const double pooled_gain = 1.03;  /* the best of several finalists is partly the luckiest */
static const double least_saved = 0.015; /* half of what the whole program must gain */
static const double busy_load = 0.25;
static const double worth_many_lines = 0.01;

enum { MANY_LINES = 30 };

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
        const TuneTarget *target = assembly->winners.items[i];
        NestResult *own = target->result;
        own->is_kept = true;
        own->best = target->best->settings;
        if (target->nest != WHOLE_PROGRAM)
            own->nest = assembly->rewrite.run.nests.items[target->nest];
        for (int k = 0; k < own->nest.assumptions.count; k++)
            VECTOR_PUSH(tuner->arena, &result->assumptions, own->nest.assumptions.items[k]);
        if (own->speedup.runs == 0 || target->nest == WHOLE_PROGRAM)
            own->speedup = result->speedup;
    }
    evidence_describe(tuner, assembly, races, result);
    nest_timing_check(tuner, &assembly->winners, result);
}

/* Drops all winners unless the program gains on one workload and loses on none. Returns whether
 * they stay. */
static bool judge_program(const Tuner *tuner, const TuneTargets *winners, const Race *races,
                          TuneResult *result)
{
    const char *problem = NULL;
    for (int i = 0; i < tuner->workload_count && !problem; i++)
        problem = races[i].problem;
    Speedup decisive = problem ? (Speedup){0} : pairs_speedup(&races[0].whole);
    for (int i = 1; i < tuner->workload_count && decisive.high >= 1; i++)
        decisive = speedup_decisive(decisive, pairs_speedup(&races[i].whole));
    if (speedup_wins(&decisive))
        return true;
    result->rejected = decisive;
    for (int i = 0; i < winners->count && !problem; i++)
        if (winners->items[i]->is_mistimed)
            nest_timing_correct(tuner, winners->items[i], &decisive);
    for (int i = 0; i < winners->count; i++)
        if (problem)
            assembly_drop(winners->items[i], problem);
        else
            assembly_drop_loser(tuner->arena, winners->items[i], "with it the whole program",
                                &decisive);
    return false;
}

static void note_load(const Tuner *tuner, const Race *races, TuneResult *result)
{
    for (int i = 0; i < tuner->workload_count; i++)
        result->load = fmax(result->load, races[i].load);
}

/* An assembly for each workload, all with the same winners. Returns whether there are any. */
static bool assemble_all(Tuner *tuner, const TuneTargets *targets, Assembly *assemblies)
{
    tuner_show(tuner, "checking the whole program");
    for (int i = 0; i < tuner->workload_count;) {
        tuner_select(tuner, i);
        assemblies[i] = assembly_sound(tuner, targets);
        if (process_is_interrupted() || assemblies[i].winners.count == 0)
            return false;
        i = assemblies[i].winners.count < assemblies[0].winners.count ? 0 : i + 1;
    }
    tuner_show(tuner, "timing the whole program");
    return true;
}

/* Marks the winners from behind a switch that are significantly faster only together. */
static void pool_switched(const Tuner *tuner, const TuneTargets *winners)
{
    VECTOR(Pairs) parts = {0};
    for (int i = 0; i < winners->count; i++)
        if (nest_timing_is_known(tuner, winners->items[i]))
            VECTOR_PUSH(tuner->arena, &parts, *winners->items[i]->best->final);
    const Speedup pool = pairs_pool(parts.items, parts.count);
    for (int i = 0; i < winners->count; i++) {
        TuneTarget *target = winners->items[i];
        const Speedup *own = &target->result->speedup;
        target->is_pooled = nest_timing_is_known(tuner, target) && pool.low > 1 &&
                            speedup_is_inconclusive(own) && own->ratio > pooled_gain;
    }
}

/* A nest that is not timed again must not be kept for the gains of others, nor cancel them. So
 * among several it needs a clear win from the selection of its winner, or a large one. */
static void drop_doubtful(const Tuner *tuner, const TuneTargets *targets)
{
    const TuneTargets winners = assembly_plan(tuner, targets).winners;
    pool_switched(tuner, &winners);
    for (int i = 0; i < winners.count && winners.count > 1; i++) {
        TuneTarget *target = winners.items[i];
        const Speedup *speedup = &target->result->speedup;
        if (target->nest == WHOLE_PROGRAM || nest_timing_is_possible(tuner, target) ||
            speedup_wins(speedup) || target->is_pooled ||
            ((speedup->runs == 0 || target->best->final) && speedup->ratio > large_gain))
            continue;
        target->result->is_inconclusive = true;
        assembly_drop(
            target,
            arena_printf(tuner->arena,
                         "its best variant ran at %.2fx alone, which is not significantly faster",
                         speedup->ratio));
    }
}

/* The part of a run that a winner saves at this speedup; `unknown` if its time is not known. */
static double part_saved(const Tuner *tuner, const TuneTarget *target, double speedup,
                         double unknown)
{
    const double run = reference_seconds(project_reference(tuner->project));
    if (target->not_timed || tuner->measure.pattern || tuner->workload_count > 1 || run <= 0 ||
        tuner->options->profile.count == 0)
        return unknown;
    const double share = fmax(inclusive_share(&tuner->options->profile, target->result->nest.span),
                              target->seconds / run);
    return share * (1 - (1 / speedup));
}

static double expected_speedup(const Tuner *tuner, const TuneTargets *winners)
{
    double left = 1;
    for (int i = 0; i < winners->count; i++)
        left -= part_saved(tuner, winners->items[i], winners->items[i]->result->speedup.ratio, 0);
    return 1 / fmax(left, 0.01);
}

/* Someone has to read and keep each line of a patch. */
static void drop_long(const Tuner *tuner, const TuneTargets *targets)
{
    const TuneTargets winners = assembly_plan(tuner, targets).winners;
    for (int i = 0; i < winners.count; i++) {
        TuneTarget *target = winners.items[i];
        const double speedup = target->result->speedup.ratio;
        if (target->nest == WHOLE_PROGRAM || target->result->nest.is_judged_by_runs || speedup <= 1)
            continue;
        const double saved = part_saved(tuner, target, speedup, 1);
        if (target->best->added_lines > MANY_LINES && saved < worth_many_lines)
            assembly_drop(target,
                          arena_printf(tuner->arena,
                                       "its best variant runs at %.2fx, but adds %d lines to "
                                       "save %.1f%% of the program's time",
                                       speedup, target->best->added_lines, 100 * saved));
    }
}

/* Builds and runs are not spent on winners that cannot gain enough even together. */
static void drop_hopeless(const Tuner *tuner, const TuneTargets *targets)
{
    const TuneTargets winners = assembly_plan(tuner, targets).winners;
    double saved = 0;
    for (int i = 0; i < winners.count; i++) {
        const Speedup *own = &winners.items[i]->result->speedup;
        saved += part_saved(tuner, winners.items[i], fmax(own->ratio, own->high), 1);
    }
    for (int i = 0; i < winners.count && saved < least_saved; i++)
        assembly_drop(
            winners.items[i],
            arena_printf(tuner->arena,
                         "its best variant runs at %.2fx, but all gains together would save "
                         "only %.1f%% of the program's time",
                         winners.items[i]->result->speedup.ratio, 100 * saved));
}

static void confirm(Tuner *tuner, const TuneTargets *targets, TuneResult *result)
{
    Assembly assemblies[TUNE_MAX_WORKLOADS] = {0};
    Race races[TUNE_MAX_WORKLOADS] = {0};
    tuner->skips_timers = !budget_allows_timers(tuner);
    drop_doubtful(tuner, targets);
    drop_long(tuner, targets);
    drop_hopeless(tuner, targets);
    bits_check(tuner, targets);
    if (!assemble_all(tuner, targets, assemblies))
        return;
    for (int i = 0; i < tuner->workload_count; i++) {
        tuner_select(tuner, i);
        races[i] = nest_timing_run(tuner, &assemblies[i]);
    }
    tuner_select(tuner, 0);
    if (process_is_interrupted())
        return;
    note_load(tuner, races, result);
    nest_timing_judge(tuner, assemblies, races);
    bool has_dropped = assembly_plan(tuner, targets).winners.count < assemblies->winners.count;
    if (has_dropped && !assemble_all(tuner, targets, assemblies))
        return;
    for (int i = 0; i < tuner->workload_count; i++) {
        tuner_select(tuner, i);
        races[i] = (Race){.builds = {project_original(tuner->project), assemblies[i].build},
                          .build_options = {NULL, &assemblies[i].rewrite.run.build},
                          .expected = expected_speedup(tuner, &assemblies->winners)};
        race_run(tuner, &races[i]);
    }
    tuner_select(tuner, 0);
    if (process_is_interrupted())
        return;
    note_load(tuner, races, result);
    if (judge_program(tuner, &assemblies->winners, races, result))
        keep(tuner, assemblies, races, result);
}

bool confirm_winners(Tuner *tuner, const TuneTargets *targets, TuneResult *result)
{
    confirm(tuner, targets, result);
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
