/* The nests of a MATLAB program are judged by whole runs. Among four equal ones, each could gain a
 * third at most, which noise hides, and every trial would pay for the other three. So in a nest's
 * trials those others have their first plans. */
#include "tune/company.h"

#include "project/compare.h"
#include "tune/nesting.h"
#include "tune/whole.h"

/* Without those inside a compiled one, which would be built for nothing. */
static TuneTargets outermost(Tuner *tuner, const TuneTargets *targets)
{
    Arena *arena = arena_new();
    const RecipeRun run = tuner_rewrite(arena, tuner, NULL, NULL).run;
    TuneTargets compiled = {0}, kept = {0};
    for (int i = 0; i < targets->count; i++)
        if (targets->items[i]->nest < run.nests.count &&
            nesting_is_compiled(&run.nests.items[targets->items[i]->nest]))
            VECTOR_PUSH(arena, &compiled, targets->items[i]);
    for (int i = 0; i < targets->count; i++)
        if (!nesting_is_covered(tuner, targets->items[i], &compiled))
            VECTOR_PUSH(tuner->arena, &kept, targets->items[i]);
    arena_free(arena);
    return kept;
}

static bool first_plans_gain(Tuner *tuner, const TuneTargets *targets)
{
    Arena *arena = arena_new();
    StringList names = {0};
    for (int i = 0; i < targets->count; i++)
        VECTOR_PUSH(arena, &names, targets->items[i]->result->nest.name);
    const Rewrite rewrite = tuner_rewrite_checked(arena, tuner, NULL, &names);
    bool gains = !rewrite.run.error;
    const Version version = gains ? tuner_version(arena, tuner, &rewrite) : (Version){0};
    const Build *build = gains ? project_build(arena, tuner->project, &version) : NULL;
    gains = gains && !build->error;
    if (gains) {
        const RecipeBuild *options = &rewrite.run.build;
        const Outcome outcome = project_run(arena, tuner->project, build, &options->environment, 0);
        /* The original is first timed for this comparison. */
        gains = !whole_compare(tuner, &version, options, &outcome).difference &&
                outcome.process.seconds < reference_seconds(project_reference(tuner->project));
    }
    arena_free(arena);
    return gains;
}

void company_choose(Tuner *tuner, const TuneTargets *targets)
{
    for (int i = 0; i < targets->count; i++)
        if (!targets->items[i]->result->nest.unit->rules.arrays_grow || tuner->measure.pattern)
            return;
    const TuneTargets others = targets->count > 1 ? outermost(tuner, targets) : *targets;
    if (others.count < 2 || !first_plans_gain(tuner, &others))
        return;
    for (int i = 0; i < targets->count; i++)
        for (int k = 0; k < others.count; k++)
            if (others.items[k] != targets->items[i] &&
                nesting_is_apart(tuner, targets->items[i], others.items[k]))
                VECTOR_PUSH(tuner->arena, &targets->items[i]->company,
                            others.items[k]->result->nest.name);
}
