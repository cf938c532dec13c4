/* Joins the tuner's results to the survey's nests, by their source spans. */
#include "job/results.h"

#include "il/facts.h"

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

/* A recipe written by hand may cut the code differently from the survey, or tune what is cold. */
static void attach_result(Job *job, const NestResult *result)
{
    Span span = result->nest.span;
    const Routine *attached = NULL; /* the instances of a template have a result each */
    const bool is_apart = result->nest.is_judged_by_runs;
    const bool was_surveyed = job->survey.samples > 0 || job->survey.is_guessed;
    for (int i = 0; i < job->survey.nests.count && !is_apart; i++) {
        HotNest *hot = &job->survey.nests.items[i];
        if (!hot->result && overlap(span, hot->nest.span) &&
            (!attached || attached == hot->nest.routine) &&
            (!hot->nest.refusal || span_contains(span, hot->nest.span))) {
            hot->result = result;
            attached = hot->nest.routine;
        }
    }
    for (int i = 0; i < job->survey.units.count && !attached; i++) {
        Unit *unit = job->survey.units.items[i];
        Routine *routine = routine_around(unit, span);
        if (routine)
            VECTOR_PUSH(job->arena, &job->survey.nests,
                        (HotNest){.unit = unit,
                                  .nest = {.routine = routine, .span = span},
                                  .share = is_apart || !was_surveyed ? result->nest.share : 0,
                                  .result = result});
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
    for (int i = 0; i < job->survey.units.count; i++)
        note_facts(job, job->survey.units.items[i]);
}

void results_record(Job *job)
{
    note_assumptions(job);
    StringList not_kept = {0};
    for (int i = 0; i < job->result.nests.count; i++) {
        const NestResult *result = &job->result.nests.items[i];
        attach_result(job, result);
        if (!result->is_kept)
            VECTOR_PUSH(job->arena, &not_kept, result->nest.name);
    }
    job->recipe_text = recipe_record(job->arena, job->recipe, &job->result.settings, &not_kept);
    for (int i = 0; i < job->survey.nests.count; i++) {
        HotNest *hot = &job->survey.nests.items[i];
        if (!hot->result && !hot->not_tuned)
            hot->not_tuned = "the recipe does not name it";
    }
}
