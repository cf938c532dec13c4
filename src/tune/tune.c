/* The tuner's stages in order: find the targets, capture, search, pick winners, confirm. */
#include "tune/tune.h"

#include "tune/budget.h"
#include "tune/candidate.h"
#include "tune/company.h"
#include "tune/confirm/confirm.h"
#include "tune/method.h"
#include "tune/nesting.h"
#include "tune/opening.h"
#include "tune/replay/capture.h"
#include "tune/replay/roofline.h"
#include "tune/selection.h"

/* Of the budget: what parameters outside nests get when nests have their own. */
static const double program_part = 0.4;

static TuneTarget *new_target(Tuner *tuner, int nest, NestResult *result)
{
    TuneTarget *target = ARENA_NEW(tuner->arena, TuneTarget);
    *target = (TuneTarget){.nest = nest, .result = result};
    target->progress.search =
        search_new(tuner->arena, tuner->options->strategy, tuner->options->seed);
    if (nest == WHOLE_PROGRAM)
        target->not_timed = "it is the whole program";
    else
        target->site = unit_find_handle(result->nest.unit, result->nest.handle);
    candidate_describe_original(tuner, target);
    return target;
}

/* The first Ctrl-C asks for the best result so far. Returns false at the second. */
static bool carries_on(Tuner *tuner, TuneResult *result)
{
    if (!process_is_interrupted())
        return true;
    result->was_interrupted = true;
    if (tuner->is_hurried)
        return false;
    tuner->is_hurried = true;
    tuner_show(tuner, NULL);
    diag_remark(tuner->diag, NOWHERE,
                "interrupted; checking the best result so far. Press Ctrl-C again to leave the "
                "program unchanged");
    process_clear_interrupt();
    return true;
}

static bool pick_winners(Tuner *tuner, const TuneTargets *targets, TuneResult *result)
{
    if (!carries_on(tuner, result))
        return false;
    tuner_show(tuner, "checking the best variants");
    selection_race_switched(tuner, targets, budget_for_selection(tuner));
    for (int i = 0; i < targets->count; i++)
        while (!targets->items[i]->is_decided) {
            if (!carries_on(tuner, result))
                return false;
            tuner_show(tuner, "checking the best variants");
            selection_pick_winner(tuner, targets->items[i],
                                  budget_for_selection(tuner) / targets->count);
        }
    nesting_settle(tuner, targets);
    return true;
}

static bool changes_build(const RecipeBuild *build_options)
{
    return build_options->compiler || build_options->flags.count > 0 ||
           build_options->environment.count > 0;
}

static bool has_shared_parameters(const Tuner *tuner, const RecipeRun *run)
{
    for (int i = 0; i < run->parameters.count; i++)
        if (run->parameters.items[i].nest == WHOLE_PROGRAM &&
            !tuner_is_fixed(tuner, run->parameters.items[i].name))
            return true;
    return false;
}

/* Parameters outside nests are searched first, by whole runs, and then hold for the nests. */
static TuneTarget *tune_program(Tuner *tuner, double seconds, TuneResult *result)
{
    result->program.nest.name = "program";
    TuneTarget *target = new_target(tuner, WHOLE_PROGRAM, &result->program);
    TuneTargets alone = {.items = &target, .count = 1};
    target->is_hottest = true;
    opening_run(tuner, target);
    if (target->is_decided && !process_is_interrupted())
        result->error = target->result->why_not;
    budget_spend(tuner, &alone, tuner->search_start + seconds);
    if (pick_winners(tuner, &alone, result) && target->best)
        for (int i = 0; i < target->best->settings.count; i++)
            VECTOR_PUSH(tuner->arena, &tuner->fixed, target->best->settings.items[i]);
    return target;
}

static TuneTargets find_nests(Tuner *tuner, TuneResult *result)
{
    Rewrite found = tuner_rewrite(tuner->arena, tuner, NULL, &(StringList){0});
    for (int i = 0; i < found.run.nests.count; i++)
        VECTOR_PUSH(tuner->arena, &result->nests, (NestResult){.nest = found.run.nests.items[i]});
    TuneTargets targets = {0};
    for (int i = 0; i < result->nests.count; i++)
        VECTOR_PUSH(tuner->arena, &targets, new_target(tuner, i, &result->nests.items[i]));
    return targets;
}

static void tune_nests(Tuner *tuner, const TuneTargets *targets)
{
    tuner_show(tuner, "saving the data of the hot nests");
    method_choose(tuner, targets);
    company_choose(tuner, targets);
    for (int i = 0; i < targets->count; i++)
        if (targets->items[i]->company.count > 0)
            candidate_describe_original(tuner, targets->items[i]);
    budget_mark_hottest(tuner, targets);
    opening_run_free(tuner, targets);
    budget_spend(tuner, targets, tuner->deadline);
}

/* A nest that is not kept still tells what the passes said of it, also where all its trials
 * came from the store. */
static void explain_losers(const Tuner *tuner, const TuneTargets *targets)
{
    for (int i = 0; i < targets->count; i++) {
        const TuneTarget *target = targets->items[i];
        NestResult *result = target->result;
        if (result->is_kept)
            continue;
        if (!result->why_not)
            result->why_not = "the job was interrupted";
        if (target->nest == WHOLE_PROGRAM || tuner->is_hurried || target->progress.has_remarks ||
            result->trials.count == 0)
            continue;
        StringList only = {.items = &result->nest.name, .count = 1};
        Rewrite defaults = tuner_rewrite(tuner->arena, tuner, NULL, &only);
        if (target->nest < defaults.run.nests.count)
            result->nest.refusals = defaults.run.nests.items[target->nest].refusals;
    }
}

/* A recipe that fails for every setting is the user's to mend, and no verdict on the program. */
static const char *find_recipe_fault(const TuneTargets *targets)
{
    for (int i = 0; i < targets->count; i++)
        if (targets->items[i]->progress.recipe_fault && targets->items[i]->candidates.count == 0)
            return targets->items[i]->progress.recipe_fault;
    return NULL;
}

static void run_stages(Tuner *tuner, const RecipeRun *outline, TuneResult *result)
{
    bool is_shared = has_shared_parameters(tuner, outline);
    bool tunes_program = changes_build(&outline->build) || (is_shared && outline->nests.count != 1);
    TuneTarget *program = NULL;
    tuner->search_start = tuner_now();
    if (tunes_program)
        program = tune_program(
            tuner, tuner->options->budget * (outline->nests.count > 0 ? program_part : 1), result);
    TuneTargets targets = find_nests(tuner, result);
    if (targets.count == 1)
        targets.items[0]->takes_shared_parameters = !tunes_program;
    if (targets.count > 0 && !result->error && !result->was_interrupted)
        tune_nests(tuner, &targets);
    if (program)
        VECTOR_PUSH(tuner->arena, &targets, program);
    if (!result->error)
        result->error = tuner->error ? tuner->error : find_recipe_fault(&targets);
    if (!result->error && pick_winners(tuner, &targets, result))
        while (carries_on(tuner, result) && !confirm_winners(tuner, &targets, result))
            continue;
    explain_losers(tuner, &targets);
    if (!result->error && !result->was_interrupted)
        result->peaks = roofline_measure(tuner, &targets);
}

TuneResult tune_run(Arena *arena, Project *project, const Recipe *recipe,
                    const PassContext *context, const UnitList *units, const TuneOptions *options,
                    Diag *diag)
{
    Tuner tuner = {.arena = arena,
                   .project = project,
                   .recipe = recipe,
                   .context = context,
                   .units = units,
                   .options = options,
                   .diag = diag,
                   .fixed = options->pinned,
                   .deadline =
                       (options->started > 0 ? options->started : tuner_now()) + options->budget};
    tuner.fixed.capacity = 0;
    Rewrite outline = tuner_rewrite(arena, &tuner, NULL, &(StringList){0});
    tuner.measure = outline.run.measure;
    TuneResult result = {.error = outline.run.error, .measure = outline.run.measure};
    if (!result.error)
        result.error = tuner_open(&tuner);
    if (!result.error)
        run_stages(&tuner, &outline.run, &result);
    result.was_interrupted |= process_is_interrupted();
    tuner_show(&tuner, NULL);
    result.not_stored = tuner.store ? store_problem(tuner.store) : NULL;
    return result;
}

const char *tune_capture(Arena *arena, Project *project, const Recipe *recipe,
                         const PassContext *context, const UnitList *units, const char **folder)
{
    Tuner tuner = {.arena = arena,
                   .project = project,
                   .recipe = recipe,
                   .context = context,
                   .units = units,
                   .options = &(TuneOptions){0},
                   .diag = &(Diag){0}};
    const char *problem = tuner_rewrite(arena, &tuner, NULL, &(StringList){0}).run.error;
    if (!problem)
        problem = tuner_open(&tuner);
    if (problem)
        return problem;
    TuneTargets targets = find_nests(&tuner, &(TuneResult){0});
    *folder = capture_targets(&tuner, &targets);
    return process_is_interrupted() ? "interrupted" : NULL;
}
