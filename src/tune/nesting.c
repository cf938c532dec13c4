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

TuneTargets nesting_take_layer(Arena *arena, const Tuner *tuner, TuneTargets *targets)
{
    TuneTargets layer = {0}, rest = {0};
    for (int i = 0; i < targets->count; i++) {
        TuneTarget *target = targets->items[i];
        bool is_apart = true;
        for (int k = 0; k < layer.count && is_apart; k++)
            is_apart = !share_text(target, layer.items[k]) &&
                       common_share(tuner, target, layer.items[k]) == 0;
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
}
