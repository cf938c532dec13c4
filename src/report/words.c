/* The wording that the terminal, JSON and HTML share. */
#include "report/words.h"

#include "report/profile/bounds.h"
#include "tune/statistics.h"

#include <string.h>

enum { MOST_REFUSALS = 3 };

static const double WORTH_A_STEP = 0.1; /* of the program's time */

const char *words_place(Arena *arena, Span span)
{
    int first = span_line(span), last = span_last_line(span);
    if (first == last)
        return arena_printf(arena, "%s:%d", span.source->path, first);
    return arena_printf(arena, "%s:%d-%d", span.source->path, first, last);
}

const char *words_seconds(Arena *arena, double seconds)
{
    if (seconds >= 0.9995)
        return arena_printf(arena, "%.*f s", seconds < 10 ? 2 : 1, seconds);
    return arena_printf(arena, "%.3g ms", seconds * 1000);
}

static bool has_won(const TuneResult *result)
{
    return result->version.files.count > 0 || result->program.is_kept;
}

static bool is_inconclusive(const TuneResult *result)
{
    bool is_open = result->program.is_inconclusive;
    for (int i = 0; i < result->nests.count; i++)
        is_open |= result->nests.items[i].is_inconclusive;
    return is_open && !has_won(result);
}

const char *words_verdict_name(const TuneResult *result)
{
    if (has_won(result))
        return "faster";
    return is_inconclusive(result) ? "inconclusive" : "no-gain";
}

static const char *patch_headline(Arena *arena, const TuneResult *result)
{
    if (!has_won(result))
        return is_inconclusive(result) ? "No change: inconclusive" : "No change";
    if (!speedup_wins(&result->speedup))
        return arena_printf(arena, "Faster on another workload; %.2fx on the main one",
                            result->speedup.ratio);
    return arena_printf(arena, "%.2fx %s", result->speedup.ratio,
                        result->measure.pattern ? "better" : "faster");
}

const char *words_headline(Arena *arena, const Job *job)
{
    const char *patch = patch_headline(arena, &job->result);
    const double together = job->settings.together.ratio;
    if (job->settings.kept.count == 0)
        return patch;
    return has_won(&job->result)
               ? arena_printf(arena, "%s; %.2fx with build settings", patch, together)
               : arena_printf(arena, "%.2fx faster with build settings; no change to the source",
                              together);
}

static const char *amount(Arena *arena, const TuneResult *result, double value)
{
    return result->measure.pattern ? arena_printf(arena, "%g", value) : words_seconds(arena, value);
}

static const char *describe_rejection(Arena *arena, const TuneResult *result)
{
    const Speedup *speedup = &result->rejected;
    GString *text = arena_string(arena);
    if (speedup->runs > 0)
        g_string_printf(
            text,
            "With the best rewrites the whole program ran at %.2fx (95%% interval %.2fx "
            "to %.2fx, %d interleaved runs). ",
            speedup->ratio, speedup->low, speedup->high, speedup->runs);
    g_string_append(text, is_inconclusive(result)
                              ? "The timings allow a gain but do not show one; a quieter machine "
                                "or a longer input may settle it."
                              : "That is no gain.");
    return text->str;
}

static bool has_other_results(const TuneResult *result)
{
    bool has_differed = false;
    for (int i = 0; i < result->nests.count; i++) {
        const NestResult *nest = &result->nests.items[i];
        has_differed |= nest->not_compared != NULL;
        for (int k = 0; k < nest->trials.count; k++)
            has_differed |= nest->trials.items[k].end == TRIAL_DIFFERED;
    }
    return has_differed;
}

const char *words_verdict(Arena *arena, const Job *job)
{
    const TuneResult *result = &job->result;
    const Speedup *speedup = &result->speedup;
    const char *cut = result->was_interrupted ? " The search was interrupted." : "";
    const char *why = "No rewrite was significantly faster than the original.";
    if (has_won(result)) {
        why = arena_printf(arena,
                           "%s went from %s to %s (95%% interval %.2fx to %.2fx, %d interleaved "
                           "runs).",
                           result->measure.pattern ? "The measured number" : "The whole program",
                           amount(arena, result, speedup->before),
                           amount(arena, result, speedup->after), speedup->low, speedup->high,
                           speedup->runs);
    } else if (result->rejected.runs > 0 || is_inconclusive(result)) {
        why = describe_rejection(arena, result);
    } else if (has_other_results(result)) {
        why = "No rewrite was both faster and sure to give the same results.";
    } else if (result->program.trials.count > 0) {
        why = "No setting was significantly better than the original.";
    } else if (job->survey.nests.count == 0) {
        why = "The program spends its time in no loop that whet can read.";
    } else if (result->nests.count == 0) {
        why = "No hot nest could be tuned.";
    }
    return arena_printf(arena, "%s%s", why, cut);
}

StringList words_needs(Arena *arena, const TuneResult *result)
{
    StringList needs = {0};
    for (int i = 0; result->program.is_kept && i < result->program.best.count; i++)
        VECTOR_PUSH(arena, &needs,
                    arena_printf(arena, "%s = %s", result->program.best.items[i].name,
                                 result->program.best.items[i].value));
    const char *build = recipe_describe_build(arena, &result->build);
    if (build)
        VECTOR_PUSH(arena, &needs, build);
    if (result->stack_limit)
        VECTOR_PUSH(arena, &needs,
                    arena_printf(arena,
                                 "`ulimit -s %s` before each run, since -fopenmp moves Fortran's "
                                 "large arrays to the stack",
                                 result->stack_limit));
    return needs;
}

const char *words_trial_end(TrialEnd end)
{
    switch (end) {
    case TRIAL_MEASURED:
        return "measured";
    case TRIAL_REFUSED:
        return "refused";
    case TRIAL_NOT_COMPILED:
        return "not-compiled";
    case TRIAL_CRASHED:
        return "crashed";
    case TRIAL_TIMED_OUT:
        return "timed-out";
    case TRIAL_DIFFERED:
        break;
    }
    return "differed";
}

bool hot_is_changed(const HotNest *hot)
{
    return hot->result && hot->result->is_kept;
}

StringList hot_steps(Arena *arena, const HotNest *hot)
{
    const StringList *all = &hot->result->nest.steps;
    StringList steps = {0};
    for (int i = 0; i < all->count; i++)
        if (i == 0 || strcmp(all->items[i], all->items[i - 1]) != 0)
            VECTOR_PUSH(arena, &steps, all->items[i]);
    return steps;
}

/* NULL if the recipe has no choice of plans. */
static const char *plan_of(const Trial *trial)
{
    for (int i = 0; i < trial->settings.count; i++)
        if (g_str_has_suffix(trial->settings.items[i].name, ".plan"))
            return trial->settings.items[i].value;
    return NULL;
}

static bool is_better(const Trial *a, const Trial *b)
{
    if (a->end != b->end)
        return a->end == TRIAL_MEASURED || b->end == TRIAL_REFUSED;
    return a->speedup > b->speedup;
}

static const char *describe_trial(Arena *arena, const Trial *trial)
{
    switch (trial->end) {
    case TRIAL_MEASURED:
        return arena_printf(arena, "%.2fx", trial->speedup);
    case TRIAL_REFUSED:
        return "was refused";
    case TRIAL_NOT_COMPILED:
        return "did not compile";
    case TRIAL_CRASHED:
        return "crashed";
    case TRIAL_TIMED_OUT:
        return "was slower";
    case TRIAL_DIFFERED:
        return "gave other results";
    }
    UNREACHABLE();
}

Attempts hot_attempts(Arena *arena, const HotNest *hot)
{
    Attempts attempts = {0};
    GHashTable *seen = arena_string_table(arena);
    for (int i = 0; hot->result && i < hot->result->trials.count; i++) {
        const Trial *trials = hot->result->trials.items, *best = &trials[i];
        const char *plan = plan_of(best);
        if (!plan || !g_hash_table_add(seen, (void *)plan))
            continue;
        for (int k = i + 1; k < hot->result->trials.count; k++)
            if (g_strcmp0(plan_of(&trials[k]), plan) == 0 && is_better(&trials[k], best))
                best = &trials[k];
        VECTOR_PUSH(arena, &attempts, (Attempt){plan, best});
    }
    return attempts;
}

StringList hot_tried(Arena *arena, const HotNest *hot)
{
    const Attempts attempts = hot_attempts(arena, hot);
    StringList tried = {0};
    for (int i = 0; i < attempts.count; i++)
        VECTOR_PUSH(arena, &tried,
                    arena_printf(arena, "%s %s", attempts.items[i].plan,
                                 describe_trial(arena, attempts.items[i].best)));
    return tried;
}

const char *hot_reason(const HotNest *hot)
{
    if (hot->result)
        return hot->result->is_kept ? NULL : hot->result->why_not;
    return hot->nest.refusal ? hot->nest.refusal->message : hot->not_tuned;
}

const char *hot_reason_and_cause(Arena *arena, const Survey *survey, const HotNest *hot)
{
    const char *reason = hot_reason(hot);
    if (!reason || !hot->result)
        return reason;
    const Diagnosis diagnosis = diagnosis_of_nest(arena, survey, hot);
    const char *cause = bounds_first(&diagnosis);
    return cause ? arena_printf(arena, "%s; it is bound by %s", reason, cause) : reason;
}

static void suggest_more_trials(Arena *arena, const Survey *survey, StringList *steps)
{
    double share = 0;
    for (int i = 0; i < survey->nests.count; i++) {
        const HotNest *hot = &survey->nests.items[i];
        if (hot->result && hot->result->has_untried_plans && !hot->result->is_kept)
            share += hot->share;
    }
    if (share >= WORTH_A_STEP)
        VECTOR_PUSH(
            arena, steps,
            arena_printf(arena,
                         "give more --budget or --trials: unchanged nests with %.0f%% of the "
                         "time have plans that were not tried",
                         100 * MIN(share, 1)));
}

/* For the code that has most time of its own, whether it is in a nest or not. */
static void suggest_edit(Arena *arena, const Survey *survey, StringList *steps)
{
    double most = WORTH_A_STEP;
    const char *place = NULL;
    Diagnosis diagnosis = {0};
    for (int i = 0; i < survey->nests.count + survey->rest.count; i++) {
        const HotNest *hot = i < survey->nests.count ? &survey->nests.items[i] : NULL;
        const HotRest *rest = hot ? NULL : &survey->rest.items[i - survey->nests.count];
        const double share = hot ? hot->share : rest->share;
        if (share < most || (hot && hot_is_changed(hot)))
            continue;
        const Diagnosis found =
            hot ? diagnosis_of_nest(arena, survey, hot) : diagnosis_of_rest(arena, survey, rest);
        if (!bounds_remedy(&found))
            continue;
        most = share;
        diagnosis = found;
        place = hot ? words_place(arena, hot->nest.span) : rest->name;
    }
    if (place)
        VECTOR_PUSH(arena, steps,
                    arena_printf(arena, "by hand, start with %s; against %s, try %s", place,
                                 bounds_first(&diagnosis), bounds_remedy(&diagnosis)));
}

StringList words_next_steps(Arena *arena, const Job *job)
{
    StringList steps = {0};
    if (!job->result.was_interrupted)
        suggest_more_trials(arena, &job->survey, &steps);
    suggest_edit(arena, &job->survey, &steps);
    return steps;
}

/* That a pass which a recipe tried had nothing to do is no obstacle. */
static bool is_obstacle(const Refusal *refusal)
{
    static const char *const obstacles[] = {"dependence", "alias",    "call",      "jump", "opaque",
                                            "not-affine", "volatile", "directive", NULL};
    return g_strv_contains(obstacles, refusal->code);
}

Refusals hot_refusals(Arena *arena, const HotNest *hot)
{
    Refusals refusals = {0};
    if (!hot->result && hot->nest.refusal)
        VECTOR_PUSH(arena, &refusals, hot->nest.refusal);
    if (!hot->result || hot->result->is_kept)
        return refusals;
    const RecipeNest *nest = &hot->result->nest;
    for (int i = 0; i < nest->refusals.count && refusals.count < MOST_REFUSALS; i++) {
        bool is_new = is_obstacle(nest->refusals.items[i]);
        for (int j = 0; j < refusals.count; j++)
            is_new &= strcmp(refusals.items[j]->message, nest->refusals.items[i]->message) != 0;
        if (is_new)
            VECTOR_PUSH(arena, &refusals, nest->refusals.items[i]);
    }
    return refusals;
}

const Refusal *hot_obstacle(Arena *arena, const HotNest *hot)
{
    const Refusals refusals = hot_refusals(arena, hot);
    if (refusals.count == 0)
        return NULL;
    Refusal *first = arena_copy(arena, refusals.items[0], sizeof *first);
    first->span = first->span.source ? first->span : hot->nest.span;
    return first;
}
