/* The nests of a MATLAB program are judged by whole runs. Among four equal ones, each could gain a
 * third at most, which noise hides, and every trial would pay for the other three. So in a nest's
 * trials those others have their first plans. */
#include "tune/company.h"

#include "project/compare.h"
#include "tune/nesting.h"
#include "tune/whole.h"

static bool first_plans_gain(Tuner *tuner)
{
    Arena *arena = arena_new();
    const double plain = reference_seconds(project_reference(tuner->project));
    const Rewrite rewrite = tuner_rewrite_checked(arena, tuner, NULL, NULL);
    bool gains = !rewrite.run.error;
    const Version version = gains ? tuner_version(arena, tuner, &rewrite) : (Version){0};
    const Build *build = gains ? project_build(arena, tuner->project, &version) : NULL;
    gains = gains && !build->error;
    if (gains) {
        const RecipeBuild *options = &rewrite.run.build;
        const Outcome outcome =
            project_run(arena, tuner->project, build, &options->environment, 3 + (2 * plain));
        gains = outcome.process.seconds < plain &&
                !whole_compare(tuner, &version, options, &outcome).difference;
    }
    arena_free(arena);
    return gains;
}

void company_choose(Tuner *tuner, const TuneTargets *targets)
{
    bool is_needed = false;
    for (int i = 0; i < targets->count; i++) {
        if (!targets->items[i]->result->nest.unit->rules.arrays_grow || tuner->measure.pattern)
            return;
        for (int k = 0; k < i; k++)
            is_needed |= nesting_is_apart(tuner, targets->items[i], targets->items[k]);
    }
    if (!is_needed || !first_plans_gain(tuner))
        return;
    for (int i = 0; i < targets->count; i++)
        for (int k = 0; k < targets->count; k++)
            if (k != i && nesting_is_apart(tuner, targets->items[i], targets->items[k]))
                VECTOR_PUSH(tuner->arena, &targets->items[i]->company,
                            targets->items[k]->result->nest.name);
}
