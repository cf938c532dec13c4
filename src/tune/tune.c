/* The tuner's stages in order: find the subjects, capture, search, pick winners, confirm. */
#include "tune/tune.h"

#include "tune/budget.h"
#include "tune/candidate.h"
#include "tune/confirm/confirm.h"
#include "tune/replay/capture.h"
#include "tune/replay/replay.h"
#include "tune/replay/roofline.h"
#include "tune/selection.h"
#include "tune/threshold.h"
#include "tune/trial.h"
#include "tune/whole.h"

/* Of the budget: what parameters outside nests get when nests have their own, and what the finals
 * may take besides. */
static const double program_part = 0.4;
static const double final_part = 0.06;

static Subject *new_subject(Tuner *tuner, int nest, NestResult *result)
{
    Subject *subject = ARENA_NEW(tuner->arena, Subject);
    *subject = (Subject){.nest = nest, .result = result};
    subject->progress.search =
        search_new(tuner->arena, tuner->options->strategy, tuner->options->seed);
    if (nest == WHOLE_PROGRAM)
        subject->not_timed = "it is the whole program";
    else
        subject->site = unit_find_handle(result->nest.unit, result->nest.handle);
    candidate_describe_original(tuner, subject);
    return subject;
}

static void give_up(Subject *subject, const char *why)
{
    subject->result->why_not = why;
    subject->progress.is_exhausted = subject->is_decided = true;
}

static void open_subject(Tuner *tuner, Subject *subject)
{
    if (!subject->not_timed && subject->calls == 0) {
        give_up(subject, "the program does not run it");
        return;
    }
    if (tuner->measure.pattern && subject->replay.sample_count > 0) {
        subject->replay.sample_count = 0;
        subject->result->not_replayed = "the recipe judges by a number that the program prints";
    }
    if (subject->replay.sample_count > 0)
        replay_open(tuner, subject);
    threshold_fix(tuner, subject);
    const char *problem = subject->replay.sample_count == 0 ? whole_open(tuner, subject) : NULL;
    if (problem)
        give_up(subject,
                arena_printf(tuner->arena, "the original cannot be measured: %s", problem));
    else
        trial_recall(tuner, subject);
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

static bool pick_winners(Tuner *tuner, const SubjectList *subjects, TuneResult *result)
{
    for (int i = 0; i < subjects->count; i++)
        while (!subjects->items[i]->is_decided) {
            if (!carries_on(tuner, result))
                return false;
            tuner_show(tuner, "checking the best variants");
            selection_pick_winner(tuner, subjects->items[i],
                                  final_part * tuner->options->budget / subjects->count);
        }
    return true;
}

static bool has_wishes(const RecipeBuild *wishes)
{
    return wishes->compiler || wishes->flags.count > 0 || wishes->environment.count > 0;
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
static Subject *tune_program(Tuner *tuner, double seconds, TuneResult *result)
{
    result->program.nest.name = "program";
    Subject *subject = new_subject(tuner, WHOLE_PROGRAM, &result->program);
    SubjectList alone = {.items = &subject, .count = 1};
    open_subject(tuner, subject);
    if (subject->is_decided && !process_is_interrupted())
        result->error = subject->result->why_not;
    budget_spend(tuner, &alone, tuner->search_start + seconds);
    if (pick_winners(tuner, &alone, result) && subject->best)
        for (int i = 0; i < subject->best->settings.count; i++)
            VECTOR_PUSH(tuner->arena, &tuner->fixed, subject->best->settings.items[i]);
    return subject;
}

static SubjectList find_nests(Tuner *tuner, TuneResult *result)
{
    Rewrite found = tuner_rewrite(tuner->arena, tuner, NULL, &(StringList){0});
    for (int i = 0; i < found.run.nests.count; i++)
        VECTOR_PUSH(tuner->arena, &result->nests, (NestResult){.nest = found.run.nests.items[i]});
    SubjectList subjects = {0};
    for (int i = 0; i < result->nests.count; i++)
        VECTOR_PUSH(tuner->arena, &subjects, new_subject(tuner, i, &result->nests.items[i]));
    return subjects;
}

static void tune_nests(Tuner *tuner, const SubjectList *subjects)
{
    double before = tuner_now();
    tuner_show(tuner, "saving the data of the hot nests");
    capture_subjects(tuner, subjects);
    for (int i = 0; i < subjects->count && !process_is_interrupted(); i++)
        open_subject(tuner, subjects->items[i]);
    tuner->search_start += tuner_now() - before;
    budget_spend(tuner, subjects, tuner->search_start + tuner->options->budget);
}

/* A nest that is not kept still tells what the passes said of it. */
static void explain_losers(const Tuner *tuner, const SubjectList *subjects)
{
    for (int i = 0; i < subjects->count; i++) {
        const Subject *subject = subjects->items[i];
        NestResult *result = subject->result;
        if (result->is_kept)
            continue;
        if (!result->why_not)
            result->why_not = "the job was interrupted";
        if (subject->nest == WHOLE_PROGRAM || tuner->is_hurried)
            continue;
        StringList only = {.items = &result->nest.name, .count = 1};
        Rewrite defaults = tuner_rewrite(tuner->arena, tuner, NULL, &only);
        if (subject->nest < defaults.run.nests.count)
            result->nest.refusals = defaults.run.nests.items[subject->nest].refusals;
    }
}

/* A recipe that fails for every setting is the user's to mend, and no verdict on the program. */
static const char *find_recipe_fault(const SubjectList *subjects)
{
    for (int i = 0; i < subjects->count; i++)
        if (subjects->items[i]->progress.recipe_fault && subjects->items[i]->candidates.count == 0)
            return subjects->items[i]->progress.recipe_fault;
    return NULL;
}

static void run_stages(Tuner *tuner, const RecipeRun *outline, TuneResult *result)
{
    bool is_shared = has_shared_parameters(tuner, outline);
    bool tunes_program = has_wishes(&outline->build) || (is_shared && outline->nests.count != 1);
    Subject *program = NULL;
    tuner->search_start = tuner_now();
    if (tunes_program)
        program = tune_program(
            tuner, tuner->options->budget * (outline->nests.count > 0 ? program_part : 1), result);
    SubjectList subjects = find_nests(tuner, result);
    if (subjects.count == 1)
        subjects.items[0]->takes_shared_parameters = !tunes_program;
    if (subjects.count > 0 && !result->error && !result->was_interrupted)
        tune_nests(tuner, &subjects);
    if (program)
        VECTOR_PUSH(tuner->arena, &subjects, program);
    if (!result->error)
        result->error = tuner->error ? tuner->error : find_recipe_fault(&subjects);
    if (!result->error && pick_winners(tuner, &subjects, result))
        while (carries_on(tuner, result) && !confirm_winners(tuner, &subjects, result))
            continue;
    explain_losers(tuner, &subjects);
    if (!result->error && !result->was_interrupted)
        result->roofs = roofline_measure(tuner, &subjects);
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
                   .fixed = options->pinned};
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
    SubjectList subjects = find_nests(&tuner, &(TuneResult){0});
    *folder = capture_subjects(&tuner, &subjects);
    return process_is_interrupted() ? "interrupted" : NULL;
}
