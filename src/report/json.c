/* result.json and `whet profile --json`, which docs/results.md describes. */
#include "report/hunks.h"
#include "report/report.h"

#include "base/json.h"
#include "il/facts.h"
#include "report/fdo/fdo.h"
#include "report/profile/bounds.h"
#include "report/profile/calls.h"
#include "report/settings.h"
#include "report/words.h"

#include <math.h>

static json_t *text(const char *bytes)
{
    return bytes ? json_text(bytes) : json_null();
}

static json_t *real(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

json_t *report_texts_json(const StringList *list)
{
    json_t *array = json_array();
    for (int i = 0; i < list->count; i++)
        json_array_append_new(array, text(list->items[i]));
    return array;
}

static json_t *settings_json(const Settings *settings)
{
    json_t *object = json_object();
    for (int i = 0; i < settings->count; i++)
        json_object_set_new(object, settings->items[i].name, text(settings->items[i].value));
    return object;
}

json_t *report_speedup_json(const Speedup *speedup)
{
    if (speedup->runs == 0)
        return json_null();
    return json_pack("{so so so so so si}", "ratio", real(speedup->ratio), "low",
                     real(speedup->low), "high", real(speedup->high), "before",
                     real(speedup->before), "after", real(speedup->after), "runs", speedup->runs);
}

static json_t *refusal_json(const Refusal *refusal)
{
    return json_pack("{si ss so}", "line", span_line(refusal->span), "code", refusal->code,
                     "message", text(refusal->message));
}

static json_t *trials_json(const NestResult *result)
{
    json_t *array = json_array();
    for (int i = 0; i < result->trials.count; i++) {
        const Trial *trial = &result->trials.items[i];
        json_array_append_new(
            array, json_pack("{so ss so so so sb}", "settings", settings_json(&trial->settings),
                             "end", words_trial_end(trial->end), "at", real(trial->at), "speedup",
                             real(trial->end == TRIAL_MEASURED ? trial->speedup : NAN), "detail",
                             text(trial->detail), "switched", trial->took_turns));
    }
    return array;
}

static json_t *place_json(Arena *arena, const Survey *survey, const HotNest *hot)
{
    Span span = hot->nest.span;
    json_t *object = json_pack("{so so si si so so}", "file", text(span.source->path), "routine",
                               text(hot->nest.routine->symbol->name), "line", span_line(span),
                               "last_line", span_last_line(span), "share", real(hot->share),
                               "inclusive_share", real(hot->inclusive_share));
    const Diagnosis diagnosis = diagnosis_of_nest(arena, survey, hot);
    bounds_add_json(&diagnosis, object);
    return object;
}

static json_t *work_json(const NestWork *work)
{
    return work->operations > 0
               ? json_pack("{so so so}", "operations", real(work->operations), "bytes",
                           real(work->bytes), "seconds", real(work->seconds))
               : json_null();
}

static json_t *peaks_json(const MachinePeaks *peaks)
{
    if (peaks->count == 0)
        return json_null();
    json_t *reads = json_array();
    for (int i = 0; i < peaks->count; i++)
        json_array_append_new(reads, json_pack("{so so}", "bytes", real(peaks->reads[i].bytes),
                                               "rate", real(peaks->reads[i].rate)));
    return json_pack("{so so}", "operations", real(peaks->operations), "reads", reads);
}

static json_t *attempts_json(Arena *arena, const HotNest *hot)
{
    const Attempts attempts = hot_attempts(arena, hot);
    json_t *array = json_array();
    for (int i = 0; i < attempts.count; i++) {
        const Trial *best = attempts.items[i].best;
        json_array_append_new(array,
                              json_pack("{so ss so}", "plan", text(attempts.items[i].plan), "end",
                                        words_trial_end(best->end), "speedup",
                                        real(best->end == TRIAL_MEASURED ? best->speedup : NAN)));
    }
    return array;
}

static json_t *nest_json(Arena *arena, const Job *job, const HotNest *hot)
{
    const Refusal *obstacle = hot_obstacle(arena, hot);
    const double near = diagnosis_share_of_limit(hot, &job->result.peaks);
    json_t *object = place_json(arena, &job->survey, hot), *refusals = json_array();
    Refusals list = hot_refusals(arena, hot);
    for (int i = 0; i < list.count; i++)
        json_array_append_new(refusals, refusal_json(list.items[i]));
    json_object_update_new(object, json_pack("{sb so so}", "changed", hot_is_changed(hot), "reason",
                                             text(hot_reason_and_cause(arena, &job->survey, hot)),
                                             "refusals", refusals));
    json_object_update_new(object, json_pack("{so so so}", "obstacle",
                                             obstacle ? refusal_json(obstacle) : json_null(),
                                             "tried", attempts_json(arena, hot), "share_of_limit",
                                             real(near > 0 ? near : NAN)));
    const NestResult *result = hot->result;
    if (result)
        json_object_update_new(
            object,
            json_pack("{so so so so sI so so so so}", "name", text(result->nest.name), "speedup",
                      report_speedup_json(&result->speedup), "steps",
                      report_texts_json(&result->nest.steps), "settings",
                      settings_json(&result->best), "elements_compared",
                      (json_int_t)result->elements_compared, "not_compared",
                      text(result->not_compared), "not_replayed", text(result->not_replayed),
                      "trials", trials_json(result), "work", work_json(&result->work)));
    return object;
}

static json_t *rest_json(Arena *arena, const Survey *survey)
{
    json_t *array = json_array();
    for (int i = 0; i < survey->rest.count; i++) {
        const HotRest *rest = &survey->rest.items[i];
        const Diagnosis diagnosis = diagnosis_of_rest(arena, survey, rest);
        json_t *object = json_pack("{so so}", "name", text(rest->name), "share", real(rest->share));
        bounds_add_json(&diagnosis, object);
        json_array_append_new(array, object);
    }
    return array;
}

static json_t *build_json(const Report *report)
{
    const TuneResult *result = &report->job->result;
    const RecipeBuild *build = &result->build;
    return json_pack("{so so so so so so}", "commands", report_texts_json(&report->commands),
                     "stack_limit", text(result->stack_limit), "compiler", text(build->compiler),
                     "flags", report_texts_json(&build->flags), "libraries",
                     report_texts_json(&build->libraries), "environment",
                     report_texts_json(&build->environment));
}

json_t *report_json(const Report *report)
{
    const Job *job = report->job;
    const TuneResult *result = &job->result;
    json_t *files = json_array(), *nests = json_array(), *facts = json_array();
    for (int i = 0; i < job->survey.units.count; i++) {
        json_t *own = facts_json(job->survey.units.items[i]);
        json_array_extend(facts, own);
        json_decref(own);
    }
    for (int i = 0; i < report->changes.count; i++)
        json_array_append_new(files, text(report->changes.items[i].file->patch_path));
    for (int i = 0; i < job->survey.nests.count; i++)
        json_array_append_new(nests, nest_json(report->arena, job, &job->survey.nests.items[i]));
    bool is_changed = report->changes.count > 0;
    json_t *object = json_pack(
        "{si sb so so so sb sb so so so so so so so so so so so}", "version", REPORT_VERSION,
        "changed", is_changed, "speedup", report_speedup_json(&result->speedup), "root",
        text(project_root(job->project)), "files", files, "in_place", report->is_in_place,
        "interrupted", result->was_interrupted, "checks", report_texts_json(&result->checks),
        "assumptions", facts, "caveats", report_texts_json(&result->assumptions), "nests", nests,
        "elsewhere", rest_json(report->arena, &job->survey), "settings",
        settings_json(&result->settings), "measure", text(result->measure.pattern), "build",
        build_json(report), "trials", trials_json(&result->program), "roofs",
        peaks_json(&result->peaks), "fdo",
        report->fdo ? report_fdo_json(report->fdo) : json_null());
    json_object_update_new(object,
                           json_pack("{ss so so so}", "verdict", words_verdict_name(result),
                                     "rejected_speedup", report_speedup_json(&result->rejected),
                                     "machine_load", real(result->load), "largest_difference",
                                     real(result->largest_difference)));
    json_object_set_new(object, "hunks", report_hunks_json(report));
    report_settings_json(job, object);
    return object;
}

static json_t *loops_json(const HotNest *hot)
{
    json_t *array = json_array();
    for (int i = 0; i < hot->loops.count; i++) {
        const LoopTrips *loop = &hot->loops.items[i];
        json_array_append_new(array, json_pack("{si si so sI sI}", "line", loop->line, "depth",
                                               loop->depth, "counter", text(loop->counter),
                                               "entries", (json_int_t)loop->entries, "iterations",
                                               (json_int_t)loop->iterations));
    }
    return array;
}

static json_t *values_json(const HotNest *hot)
{
    json_t *array = json_array();
    for (int i = 0; i < hot->values.count; i++) {
        const CommonValue *value = &hot->values.items[i];
        if (value->share > 0)
            json_array_append_new(
                array, json_pack("{so sI so}", "name", text(value->variable->name), "value",
                                 (json_int_t)value->value, "share", real(value->share)));
    }
    return array;
}

json_t *report_survey_json(Arena *arena, const Survey *survey)
{
    json_t *nests = json_array();
    for (int i = 0; i < survey->nests.count; i++) {
        const HotNest *hot = &survey->nests.items[i];
        const Refusal *refusal = hot->nest.refusal;
        json_t *object = place_json(arena, survey, hot);
        json_object_update_new(object,
                               json_pack("{so so so so}", "most_gain",
                                         real(survey_ceiling(survey_region_share(hot))), "loops",
                                         loops_json(hot), "values", values_json(hot), "refusal",
                                         refusal ? refusal_json(refusal) : json_null()));
        const double near = diagnosis_share_of_limit(hot, &survey->peaks);
        json_object_update_new(object, json_pack("{so so}", "work", work_json(&hot->work),
                                                 "share_of_limit", real(near > 0 ? near : NAN)));
        json_array_append_new(nests, object);
    }
    json_t *object =
        json_pack("{si so si sb so so}", "version", REPORT_VERSION, "seconds",
                  real(survey->seconds), "samples", survey->samples, "guessed", survey->is_guessed,
                  "nests", nests, "elsewhere", rest_json(arena, survey));
    calls_add_json(arena, &survey->paths, object);
    return object;
}
