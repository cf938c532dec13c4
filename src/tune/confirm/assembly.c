/* Building the winners into the whole program, and finding those that change its results. */
#include "tune/confirm/assembly.h"

#include "tune/statistics.h"

#include "tune/trial.h"

Assembly assembly_plan(const Tuner *tuner, const TuneTargets *targets)
{
    Assembly assembly = {.settings = tuner->fixed};
    assembly.settings.capacity = 0;
    for (int i = 0; i < targets->count; i++) {
        TuneTarget *target = targets->items[i];
        if (!target->best)
            continue;
        VECTOR_PUSH(tuner->arena, &assembly.winners, target);
        if (target->nest == WHOLE_PROGRAM)
            continue;
        VECTOR_PUSH(tuner->arena, &assembly.names, target->result->nest.name);
        for (int k = 0; k < target->best->settings.count; k++)
            VECTOR_PUSH(tuner->arena, &assembly.settings, target->best->settings.items[k]);
    }
    return assembly;
}

/* Gives the files the form that the user gets, which is the one to be checked and timed. Returns
 * whether any code went into a routine of its own. */
static bool write_patches(const Tuner *tuner, Assembly *assembly, bool stays_in_place)
{
    Arena *arena = tuner->arena;
    const Rewrite *rewrite = &assembly->rewrite;
    bool has_moved = false;
    for (int i = 0, changed = 0; i < rewrite->units.count; i++) {
        const Unit *unit = rewrite->units.items[i];
        if (!unit_is_changed(unit))
            continue;
        PatchOrigin origin =
            tuner_origin(arena, tuner->workloads[0].project, tuner_file(tuner, unit));
        origin.stays_in_place = stays_in_place;
        const PatchRegions regions = recipe_regions(arena, &rewrite->run, unit);
        const Patch patch = patch_write(arena, unit, &regions, &origin);
        assembly->version.files.items[changed++].text = patch.text;
        for (int k = 0; k < patch.hunks.count; k++)
            has_moved |= patch.hunks.items[k].is_outlined;
    }
    return has_moved;
}

Assembly assembly_build(Tuner *tuner, const TuneTargets *targets)
{
    Arena *arena = tuner->arena;
    Assembly assembly = assembly_plan(tuner, targets);
    if (assembly.winners.count == 0)
        return assembly;
    assembly.rewrite = tuner_rewrite_checked(arena, tuner, &assembly.settings, &assembly.names);
    assembly.match.difference = assembly.rewrite.run.error;
    if (assembly.match.difference)
        return assembly;
    assembly.version = tuner_version(arena, tuner, &assembly.rewrite);
    const bool has_moved = write_patches(tuner, &assembly, false);
    assembly.build = project_build(arena, tuner->project, &assembly.version);
    if (assembly.build->error && has_moved) {
        write_patches(tuner, &assembly, true);
        assembly.build = project_build(arena, tuner->project, &assembly.version);
    }
    assembly.match.difference = assembly.build->error;
    return assembly;
}

static Assembly assemble(Tuner *tuner, const TuneTargets *targets)
{
    Arena *arena = tuner->arena;
    Assembly assembly = assembly_build(tuner, targets);
    if (!assembly.build || assembly.build->error)
        return assembly;
    const RecipeBuild *build_options = &assembly.rewrite.run.build;
    Outcome outcome =
        project_run(arena, tuner->project, assembly.build, &build_options->environment, 0);
    assembly.match = whole_compare(tuner, &assembly.version, build_options, &outcome);
    return assembly;
}

void assembly_drop(TuneTarget *target, const char *why)
{
    target->best = NULL;
    target->result->why_not = why;
}

static void drop_broken(Tuner *tuner, TuneTarget *target, const Assembly *assembly)
{
    const char *problem = assembly->match.difference;
    bool has_run = assembly->build && !assembly->build->error;
    if (has_run && !assembly->match.rounding)
        trial_report_difference(tuner, target, target->best->is_unproven, problem);
    trial_fail(target, target->best, has_run ? TRIAL_DIFFERED : TRIAL_NOT_COMPILED, problem);
    assembly_drop(target,
                  arena_printf(tuner->arena, "with its best variant the program %s: %s",
                               has_run ? "gives other results" : "does not build", problem));
}

/* Where the winners differ together, they are put in one by one to find which are to blame. */
Assembly assembly_sound(Tuner *tuner, const TuneTargets *targets)
{
    Assembly all = assemble(tuner, targets);
    if (!all.match.difference || process_is_interrupted())
        return all;
    Assembly sound = {0};
    for (int i = 0; i < all.winners.count; i++) {
        TuneTargets first = {.items = all.winners.items, .count = i + 1};
        Assembly more = all.winners.count == 1 ? all : assemble(tuner, &first);
        if (process_is_interrupted())
            break;
        if (more.match.difference)
            drop_broken(tuner, all.winners.items[i], &more);
        else
            sound = more;
    }
    return sound;
}

void assembly_drop_loser(Arena *arena, TuneTarget *target, const char *what, const Speedup *speedup)
{
    target->result->is_inconclusive = speedup_is_inconclusive(speedup);
    const char *verdict = speedup->high < 1 ? "slower" : "no gain";
    assembly_drop(target, arena_printf(arena, "%s runs at %s, which is %s", what,
                                       speedup_describe(arena, speedup),
                                       target->result->is_inconclusive ? "inconclusive" : verdict));
}
