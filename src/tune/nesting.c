/* Targets that run inside one another, as a time loop and the nests that it calls. */
#include "tune/nesting.h"

static Span span_of(const TuneTarget *target)
{
    return target->result->nest.span;
}

static bool share_text(const TuneTarget *a, const TuneTarget *b)
{
    return a->site.routine == b->site.routine && span_of(a).begin < span_of(b).end &&
           span_of(b).begin < span_of(a).end;
}

/* A profile knows only lines, on which several nests or instances of a template may stand. */
static double common_share(const Tuner *tuner, const TuneTarget *a, const TuneTarget *b)
{
    const Span one = span_of(a), other = span_of(b);
    if (!one.source || !other.source ||
        (one.source == other.source && span_line(one) <= span_last_line(other) &&
         span_line(other) <= span_last_line(one) && !share_text(a, b)))
        return 0;
    return inclusive_share_of_both(&tuner->options->profile, one, other);
}

bool nesting_is_apart(const Tuner *tuner, const TuneTarget *a, const TuneTarget *b)
{
    return !share_text(a, b) && common_share(tuner, a, b) == 0;
}

TuneTargets nesting_take_layer(Arena *arena, const Tuner *tuner, TuneTargets *targets)
{
    TuneTargets layer = {0}, rest = {0};
    for (int i = 0; i < targets->count; i++) {
        TuneTarget *target = targets->items[i];
        bool is_apart = true;
        for (int k = 0; k < layer.count && is_apart; k++)
            is_apart = nesting_is_apart(tuner, target, layer.items[k]);
        TuneTargets *list = is_apart ? &layer : &rest;
        VECTOR_PUSH(arena, list, target);
    }
    *targets = rest;
    return layer;
}

static double saved_part(const TuneTarget *target)
{
    return 1 - (1 / target->result->speedup.ratio);
}

static bool has_winner(const TuneTarget *target)
{
    return target->best && target->nest != WHOLE_PROGRAM && !target->result->nest.is_judged_by_runs;
}

static bool runs_inside(const Tuner *tuner, const TuneTarget *inner, const TuneTarget *outer)
{
    return share_text(inner, outer)
               ? span_contains(span_of(outer), span_of(inner))
               : inclusive_calls(&tuner->options->profile, span_of(outer), span_of(inner));
}

bool nesting_is_compiled(const RecipeNest *nest)
{
    for (int i = 0; i < nest->log.events.count; i++) {
        const PassEvent *event = &nest->log.events.items[i];
        if (!event->refusal && g_str_equal(event->pass, "compile") &&
            span_contains(event->span, nest->span))
            return true;
    }
    return false;
}

bool nesting_is_covered(const Tuner *tuner, const TuneTarget *inner, const TuneTargets *outers)
{
    double covered = 0;
    for (int i = 0; i < outers->count; i++)
        if (outers->items[i] != inner && runs_inside(tuner, inner, outers->items[i]))
            covered += common_share(tuner, inner, outers->items[i]);
    return covered > 0 && covered >= 0.999 * common_share(tuner, inner, inner);
}

/* A compiled loop has its own copy of all that it calls. */
bool nesting_is_replaced(const Tuner *tuner, const TuneTargets *targets, const TuneTarget *inner)
{
    static const double clear_win = 0.5;
    Arena *arena = arena_new();
    TuneTargets compiled = {0};
    for (int i = 0; i < targets->count; i++) {
        TuneTarget *outer = targets->items[i];
        if (has_winner(outer) && outer->best->is_compiled &&
            (outer->is_decided || outer->best->cost < clear_win))
            VECTOR_PUSH(arena, &compiled, outer);
    }
    const bool is_replaced =
        inner->nest != WHOLE_PROGRAM && nesting_is_covered(tuner, inner, &compiled);
    arena_free(arena);
    return is_replaced;
}

void nesting_settle(const Tuner *tuner, const TuneTargets *targets)
{
    for (int i = 0; i < targets->count; i++) {
        TuneTarget *outer = targets->items[i];
        double saved_inside = 0;
        for (int k = 0; k < targets->count && has_winner(outer); k++) {
            const TuneTarget *inner = targets->items[k];
            if (k != i && has_winner(inner) && runs_inside(tuner, inner, outer))
                saved_inside += common_share(tuner, inner, outer) * saved_part(inner);
        }
        if (saved_inside == 0 ||
            saved_inside <= common_share(tuner, outer, outer) * saved_part(outer))
            continue;
        outer->best = NULL;
        outer->result->why_not =
            arena_printf(tuner->arena,
                         "its best variant runs at %.2fx, but rewriting the nests in it gains more",
                         outer->result->speedup.ratio);
    }
    for (int i = 0; i < targets->count; i++) {
        TuneTarget *inner = targets->items[i];
        if (!nesting_is_replaced(tuner, targets, inner))
            continue;
        inner->best = NULL;
        inner->result->why_not = "the rewrite of the nest that calls it has taken its place";
    }
}
