/* Building the winners into the whole program, and finding those that spoil its results. */
#include "tune/confirm/assembly.h"

#include "tune/statistics.h"

#include "tune/trial.h"

Assembly assembly_plan(const Tuner *tuner, const SubjectList *subjects)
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

Assembly assembly_build(Tuner *tuner, const SubjectList *subjects)
{
    Arena *arena = tuner->arena;
    Assembly assembly = assembly_plan(tuner, subjects);
    if (assembly.winners.count == 0)
        return assembly;
    assembly.rewrite = tuner_rewrite_checked(arena, tuner, &assembly.settings, &assembly.names);
    assembly.likeness.difference = assembly.rewrite.run.error;
    if (assembly.likeness.difference)
        return assembly;
    assembly.version = tuner_version(arena, tuner, &assembly.rewrite);
    assembly.build = project_build(arena, tuner->project, &assembly.version);
    assembly.likeness.difference = assembly.build->error;
    return assembly;
}

static Assembly assemble(Tuner *tuner, const SubjectList *subjects)
{
    Arena *arena = tuner->arena;
    Assembly assembly = assembly_build(tuner, subjects);
    if (!assembly.build || assembly.build->error)
        return assembly;
    const RecipeBuild *wishes = &assembly.rewrite.run.build;
    Outcome outcome = project_run(arena, tuner->project, assembly.build, &wishes->environment, 0);
    assembly.likeness = whole_compare(tuner, &assembly.version, wishes, &outcome);
    return assembly;
}

void assembly_drop(Subject *subject, const char *why)
{
    subject->best = NULL;
    subject->result->why_not = why;
}

static void drop_broken(Tuner *tuner, Subject *subject, const Assembly *assembly)
{
    const char *problem = assembly->likeness.difference;
    bool has_run = assembly->build && !assembly->build->error;
    if (has_run && !assembly->likeness.rounding)
        trial_report_difference(tuner, subject, subject->best->is_unproven, problem);
    trial_fail(subject, subject->best, has_run ? TRIAL_DIFFERED : TRIAL_NOT_COMPILED, problem);
    assembly_drop(subject,
                  arena_printf(tuner->arena, "with its best variant the program %s: %s",
                               has_run ? "gives other results" : "does not build", problem));
}

/* Where the winners differ together, they are put in one by one to find which are to blame. */
Assembly assembly_sound(Tuner *tuner, const SubjectList *subjects)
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

void assembly_drop_loser(Arena *arena, Subject *subject, const char *what, const Speedup *speedup)
{
    subject->result->is_inconclusive = speedup_is_inconclusive(speedup);
    const char *verdict = speedup->high < 1 ? "slower" : "no gain";
    assembly_drop(subject,
                  arena_printf(arena, "%s runs at %s, which is %s", what,
                               speedup_describe(arena, speedup),
                               subject->result->is_inconclusive ? "inconclusive" : verdict));
}
