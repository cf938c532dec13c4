/* The JSON of `whet fdo`, which docs/fdo.md describes. */
#include "report/fdo/fdo.h"

#include "base/json.h"
#include "report/report.h"

enum { FDO_VERSION = 1 };

static json_t *share_json(const Baselines *baselines, const Share *share)
{
    return baselines->has_shares ? json_pack("{sf sf sf}", "value", share->value, "low", share->low,
                                             "high", share->high)
                                 : json_null();
}

static json_t *baselines_json(const Baselines *baselines)
{
    if (baselines->raw.runs == 0)
        return json_null();
    return json_pack("{so so so so so so}", "raw", report_speedup_json(&baselines->raw),
                     "instrumented", report_speedup_json(&baselines->instrumented), "collecting",
                     report_speedup_json(&baselines->collecting), "instrumenting",
                     report_speedup_json(&baselines->instrumenting), "raw_share",
                     share_json(baselines, &baselines->raw_share), "share",
                     share_json(baselines, &baselines->share));
}

static json_t *errors_json(const FlowErrors *errors)
{
    return json_pack("{si si si}", "zero_count", errors->zero_count, "inconsistent",
                     errors->inconsistent, "misranked", errors->misranked);
}

json_t *report_fdo_json(const FdoResult *result)
{
    const Collection *collection = &result->collection;
    const Repairs *repairs = &result->repairs;
    bool is_timer = collection->collector == COLLECT_TIMER;
    return json_pack(
        "{si ss ss so so si si so s{sb sb sb} so so sb so so so so so}", "version", FDO_VERSION,
        "compiler", result->compiler, "collector",
        collection->collector == COLLECT_USUAL ? "files" : collector_names[collection->collector],
        "rate",
        is_timer ? json_null()
                 : json_real(collection->collector == COLLECT_EXACT ? 1 : collection->rate),
        "samples", is_timer ? json_integer(result->samples) : json_null(), "routines",
        result->routines, "groups", result->groups, "errors", errors_json(&result->found),
        "repairs", "zero_count", repairs->zero_count, "inconsistency", repairs->inconsistency,
        "misranking", repairs->misranking, "speedup", report_speedup_json(&result->speedup),
        "baselines", baselines_json(&result->baselines), "kept", result->is_kept, "profile",
        json_text(result->folder), "flags", report_texts_json(&result->flags), "command",
        result->command ? json_text(result->command) : json_null(), "checks",
        report_texts_json(&result->checks), "caveats", report_texts_json(&result->notes));
}

json_t *report_fdo_flags_json(const StringList *flags)
{
    return json_pack("{si so}", "version", FDO_VERSION, "flags", report_texts_json(flags));
}

static json_t *point_json(const StudyPoint *point, unsigned seed)
{
    json_t *object = errors_json(&point->accuracy.errors);
    json_object_update_new(
        object, json_pack("{sf sf so sI}", "overlap", point->accuracy.overlap, "unweighted_overlap",
                          point->accuracy.unweighted_overlap, "speedup",
                          report_speedup_json(&point->speedup), "seed", (json_int_t)seed));
    return object;
}

static json_t *side_json(const StudySide *side, unsigned first_seed)
{
    json_t *seeds = json_array();
    for (int i = 0; i < side->seeds.count; i++)
        json_array_append_new(seeds, point_json(&side->seeds.items[i], first_seed + (unsigned)i));
    return json_pack("{sf sf sf sf sf so so}", "zero_count", side->zero_count, "inconsistent",
                     side->inconsistent, "misranked", side->misranked, "overlap", side->overlap,
                     "unweighted_overlap", side->unweighted_overlap, "speedup",
                     report_speedup_json(&side->speedup), "seeds", seeds);
}

json_t *report_study_json(const FdoStudy *study)
{
    json_t *rates = json_array();
    for (int i = 0; i < STUDY_RATES; i++) {
        const StudyRate *rate = &study->rates[i];
        json_array_append_new(rates, json_pack("{sf so so}", "rate", rate->rate, "raw",
                                               side_json(&rate->raw, study->seed), "rectified",
                                               side_json(&rate->rectified, study->seed)));
    }
    /* Jansson makes no number of a NAN, and `o?` makes that null. */
    return json_pack("{si si si sf so so si s{so? so?}}", "version", FDO_VERSION, "routines",
                     study->routines, "arcs", study->arcs, "counted", study->counted, "rates",
                     rates, "exact_speedup", report_speedup_json(&study->exact), "timed",
                     study->timed, "correlation", "overlap", json_real(study->correlation),
                     "unweighted_overlap", json_real(study->unweighted_correlation));
}
