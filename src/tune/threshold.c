/* Measurements say nothing of sizes far below the measured ones, and there the original is the
 * safer choice. But a threshold above the program's own sizes would hide every gain from the
 * search. */
#include "tune/threshold.h"

#include "model/volume.h"
#include "tune/replay/saved_sizes.h"

#include <math.h>
#include <string.h>

/* The calls of a class differ by up to twice in each of some three sizes. */
enum { MARGIN = 8 };

/* A saved call that stands for less of the nest's time may be left to the original. */
static const double noticeable_weight = 0.02;

static const double slow_iteration = 2e-8;

/* Of the lightest saved call, taking time to go with volume; 0 if it is not known. */
static double least_volume(const Tuner *tuner, const TuneTarget *target)
{
    if (target->replay.sample_count == 0 || !target->replay.slots ||
        target->replay.samples->seconds <= 0)
        return 0;
    g_autoptr(NestModel) model =
        model_build(tuner->context->analysis, &target->site, MODEL_TO_REORDER);
    const Expr *formula = model->refusal ? NULL : volume_of_nest(model);
    Sizes sizes = saved_sizes(target);
    double volume = 0, seconds = target->replay.samples->seconds;
    if (!formula || model_refusal(model) || !sizes_know(&sizes, formula, &volume))
        return 0;
    for (int i = 1; i < target->replay.sample_count; i++)
        if (target->replay.samples[i].weight >= noticeable_weight)
            seconds = fmin(seconds, target->replay.samples[i].seconds);
    return volume * seconds / target->replay.samples->seconds;
}

/* Without saved calls, the time of a mean call gives a bound that only a very slow body breaks. */
static double volume_by_time(const TuneTarget *target)
{
    return target->calls > 0 ? target->seconds / (double)target->calls / slow_iteration : 0;
}

/* The largest value within the bound, or else the least. */
static const char *value_for(const Parameter *parameter, double volume)
{
    const double bound = volume / MARGIN;
    const char *best = parameter->fallback;
    for (int i = 0; volume > 0 && i < parameter->values.count; i++) {
        const double value = g_ascii_strtod(parameter->values.items[i], NULL),
                     held = g_ascii_strtod(best, NULL);
        if (held > bound ? value < held : value > held && value <= bound)
            best = parameter->values.items[i];
    }
    return best;
}

void threshold_fix(Tuner *tuner, const TuneTarget *target)
{
    const char *name = arena_printf(tuner->arena, "%s.least_work", target->result->nest.name);
    if (target->nest == WHOLE_PROGRAM || tuner_is_fixed(tuner, name) ||
        tuner_is_fixed(tuner, "least_work") ||
        !strstr(recipe_source(tuner->recipe)->text, "least_work"))
        return;
    Arena *arena = arena_new();
    const StringList only = {.items = &target->result->nest.name, .count = 1};
    /* A value that it cannot take ends the run once it is declared, before the costly passes. */
    const Settings probe = {.items = &(Setting){name, "?"}, .count = 1};
    const RecipeRun run = tuner_rewrite(arena, tuner, &probe, &only).run;
    for (int i = 0; i < run.parameters.count; i++)
        if (g_str_equal(run.parameters.items[i].name, name)) {
            const Parameter *parameter = &run.parameters.items[i];
            const double usual = MARGIN * g_ascii_strtod(parameter->fallback, NULL);
            const double saved = least_volume(tuner, target);
            const char *value =
                value_for(parameter, saved > 0 ? saved : fmin(volume_by_time(target), usual));
            VECTOR_PUSH(tuner->arena, &tuner->fixed,
                        (Setting){name, arena_strdup(tuner->arena, value)});
        }
    arena_free(arena);
}
