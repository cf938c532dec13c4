/* Joins the tuner's results to the survey's nests, by their source spans. */
#include "job/results.h"

#include "il/facts.h"
#include "model/model.h"
#include "project/interpreted.h"
#include "rewrite/advice.h"

static bool overlap(Span a, Span b)
{
    return a.source && a.source == b.source && a.begin < b.end && b.begin < a.end;
}

static Routine *routine_around(Unit *unit, Span span)
{
    Routine *found = NULL;
    for (int i = 0; i < unit->routines.count; i++)
        if (overlap(unit->routines.items[i].span, span))
            found = &unit->routines.items[i];
    return found;
}

/* Gives the result one entry, in place of all that the survey has for its text. A recipe written by
 * hand may cut the code differently from the survey. Returns whether there were any. */
static bool merge_surveyed(Survey *survey, const NestResult *result)
{
    const Span span = result->nest.span;
    HotNest *nests = survey->nests.items, *region = NULL;
    int kept = 0;
    for (int i = 0; i < survey->nests.count; i++) {
        const HotNest hot = nests[i];
        /* The instances of a template have a result each. */
        const bool belongs = !hot.result && overlap(span, hot.nest.span) &&
                             (!region || region->nest.routine == hot.nest.routine) &&
                             (!hot.nest.refusal || span_contains(span, hot.nest.span));
        if (belongs && region) {
            region->share += hot.share;
            continue;
        }
        region = belongs ? &nests[kept] : region;
        nests[kept++] = hot;
    }
    survey->nests.count = kept;
    if (!region)
        return false;
    region->result = result;
    region->nest.span = span_join(region->nest.span, span);
    region->inclusive_share = survey_inclusive_share(survey, region);
    return true;
}

/* A recipe may also tune what has no time of its own. */
static void attach_result(Job *job, const NestResult *result)
{
    Survey *survey = &job->survey;
    const bool is_apart = result->nest.is_judged_by_runs;
    if (!is_apart && merge_surveyed(survey, result))
        return;
    const bool is_profiled = !is_apart && (survey->samples > 0 || survey->is_guessed);
    for (int i = 0; i < survey->units.count; i++) {
        Unit *unit = survey->units.items[i];
        HotNest hot = {
            .unit = unit,
            .nest = {.routine = routine_around(unit, result->nest.span), .span = result->nest.span},
            .share = is_profiled ? 0 : result->nest.share,
            .result = result};
        if (!hot.nest.routine)
            continue;
        hot.inclusive_share = is_profiled ? survey_inclusive_share(survey, &hot) : hot.share;
        VECTOR_PUSH(job->arena, &survey->nests, hot);
    }
}

static void note_facts(Job *job, const Unit *unit)
{
    json_t *facts = facts_json(unit);
    for (size_t i = 0; i < json_array_size(facts); i++) {
        const json_t *fact = json_array_get(facts, i);
        VECTOR_PUSH(job->arena, &job->result.assumptions,
                    arena_printf(job->arena, "assumed without proof, from %s:%d: %s",
                                 unit->source->path,
                                 (int)json_integer_value(json_object_get(fact, "line")),
                                 json_string_value(json_object_get(fact, "fact"))));
    }
    json_decref(facts);
}

static void note_assumptions(Job *job)
{
    const StringList *notes = project_notes(job->project);
    for (int i = 0; i < notes->count; i++)
        VECTOR_PUSH(job->arena, &job->result.assumptions, notes->items[i]);
    interpreted_add_caveats(job->arena, project_spec(job->project), &job->result.version,
                            &job->result.assumptions);
    for (int i = 0; i < job->survey.units.count; i++)
        note_facts(job, job->survey.units.items[i]);
}

static const char *without_option(Arena *arena, const char *text)
{
    static const char clause[] = " \\([^()]*--(reassociate|fast-math|threads)[^()]*\\)"
                                 "|;(?:[^;(]|\\([^()]*\\))*--(reassociate|fast-math|threads)[^;]*";
    if (!text)
        return NULL;
    g_autoptr(GRegex) regex = g_regex_new(clause, G_REGEX_RAW, 0, NULL);
    return arena_defer(arena, g_regex_replace_literal(regex, text, -1, 0, "", 0, NULL), g_free);
}

static const Refusal *refusal_without_option(Arena *arena, const Refusal *refusal)
{
    return refusal ? refusal_new(arena, refusal->span, refusal->code, "%s",
                                 without_option(arena, refusal->message))
                   : NULL;
}

/* A refusal may name the option that would lift it, which does not mean that anything would be
 * gained. Where whet makes the plan, its offers say what does. */
static void drop_suggestions(Job *job)
{
    Arena *arena = job->arena;
    for (int i = 0; i < job->survey.nests.count; i++) {
        Nest *nest = &job->survey.nests.items[i].nest;
        nest->refusal = refusal_without_option(arena, nest->refusal);
    }
    for (int i = 0; i < job->result.nests.count; i++) {
        NestResult *result = &job->result.nests.items[i];
        result->why_not = without_option(arena, result->why_not);
        for (int k = 0; k < result->nest.refusals.count; k++)
            result->nest.refusals.items[k] =
                refusal_without_option(arena, result->nest.refusals.items[k]);
    }
}

static const Refusal *ask_for_model(const Site *site, const void *context)
{
    const Job *job = context;
    g_autoptr(NestModel) model =
        model_build_with_calls(job->context.analysis, site, MODEL_TO_REORDER);
    return model->refusal
               ? refusal_new(job->arena, model->refusal->span, "", "%s", model->refusal->message)
               : NULL;
}

/* A fact is offered for a refused nest only if whet could then analyse it. */
static void check_advice(Job *job)
{
    for (int i = 0; i < job->survey.nests.count; i++) {
        HotNest *hot = &job->survey.nests.items[i];
        if (!hot->nest.refusal || !hot->nest.handle)
            continue;
        const Site site = unit_find_handle(hot->unit, hot->nest.handle);
        if (site.stmt)
            hot->nest.refusal = advice_check(&site, hot->nest.refusal, ask_for_model, job);
    }
}

void results_record(Job *job)
{
    check_advice(job);
    if (job->targets.count > 0 && !interpreted_is(project_spec(job->project)))
        drop_suggestions(job);
    note_assumptions(job);
    StringList not_kept = {0};
    for (int i = 0; i < job->result.nests.count; i++) {
        const NestResult *result = &job->result.nests.items[i];
        attach_result(job, result);
        if (!result->is_kept)
            VECTOR_PUSH(job->arena, &not_kept, result->nest.name);
    }
    if (job->survey.paths.count > 0)
        survey_sort(&job->survey);
    const char *options = project_spec(job->project)->options;
    job->recipe_text = recipe_record(job->arena, job->recipe, &job->result.settings, &not_kept,
                                     options ? options : "");
    for (int i = 0; i < job->survey.nests.count; i++) {
        HotNest *hot = &job->survey.nests.items[i];
        if (!hot->result && !hot->not_tuned)
            hot->not_tuned = "the recipe does not name it";
    }
}
