/* A loop that the model refuses stands for the refused loops in it. It also stands for a few nests
 * that the model takes, if they are short or if one of its plans rewrites a loop around them. Else
 * those are better tuned one by one. */
#include "plan/regions.h"

#include "plan/paths.h"

enum { MOST_TAKEN_OVER = 2 };

static bool holds(const PlanTarget *outer, const PlanTarget *inner)
{
    return !inner->is_for_memory && !outer->is_for_memory &&
           outer->nest.routine == inner->nest.routine &&
           span_contains(outer->nest.span, inner->nest.span) &&
           !span_contains(inner->nest.span, outer->nest.span);
}

/* Whether the target is a nest that deserves plans of its own, rather than `outer`'s. */
static bool is_rival(const PlanTarget *outer, const PlanTarget *inner)
{
    return holds(outer, inner) && (!inner->nest.refusal || inner->nest.is_shared) &&
           !traits_is_short(unit_find_handle(inner->unit, inner->nest.handle).stmt);
}

static bool rewrites_around(const Plans *plans, Span inner)
{
    for (int i = 0; i < plans->list.count; i++) {
        const PassLog *log = &plans->list.items[i].log;
        for (int k = 0; !plans->list.items[i].is_minor && k < log->events.count; k++) {
            const PassEvent *event = &log->events.items[k];
            if (!event->refusal && span_contains(event->span, inner) &&
                !span_contains(inner, event->span))
                return true;
        }
    }
    return false;
}

typedef struct {
    Arena *arena;
    const Repertoire *repertoire;
    PlanTargets *targets;
    PlannedList all;
    bool *is_decided;
    bool *is_barren; /* it was searched, and has no plan */
} Chooser;

static void decide(Chooser *chooser, int index);

static bool is_spoken_for(Chooser *chooser, const PlanTarget *target)
{
    bool is_taken = false;
    for (int i = 0; i < chooser->targets->count; i++) {
        if (!holds(&chooser->targets->items[i], target))
            continue;
        decide(chooser, i);
        /* The passes that were offered a loop were offered those in it too. */
        is_taken |= chooser->all.items[i]->plans.list.count > 0 ||
                    (chooser->is_barren[i] && target->nest.refusal && !target->nest.is_shared);
    }
    return is_taken;
}

static void decide(Chooser *chooser, int index)
{
    const PlanTargets *targets = chooser->targets;
    PlanTarget *target = &targets->items[index];
    if (chooser->is_decided[index] || target->is_for_memory)
        return;
    chooser->is_decided[index] = true;
    const PlanTarget *rival = NULL;
    int rivals = 0;
    for (int i = 0; i < targets->count; i++)
        if (is_rival(target, &targets->items[i]) && rivals++ == 0)
            rival = &targets->items[i];
    const bool arrays_grow = target->unit->rules.arrays_grow;
    target->why_not = target->nest.refusal;
    if (is_spoken_for(chooser, target) || rivals > (arrays_grow ? 0 : MOST_TAKEN_OVER)) {
        if (!target->why_not)
            target->why_not = refusal_new(target->unit->arena, target->nest.span, "in-region",
                                          "it is tuned as a part of the loop around it");
        return;
    }
    if (arrays_grow) {
        target->why_not = NULL;
        return;
    }
    Repertoire own = *chooser->repertoire;
    own.all = plan_paths_strategies(chooser->arena, target, &chooser->repertoire->all);
    const Plans plans = beam_search(chooser->arena, &own, target);
    chooser->is_barren[index] = !plans.list.count;
    if (plans.list.count && (!rival || rewrites_around(&plans, rival->nest.span))) {
        chooser->all.items[index]->plans = plans;
        target->why_not = NULL;
    } else if (!target->why_not) {
        target->why_not = traits_obstacle(own.context->analysis, target->unit, target->nest.handle);
    }
}

PlannedList regions_search(Arena *arena, const Repertoire *repertoire, PlanTargets *targets)
{
    Chooser chooser = {.arena = arena,
                       .repertoire = repertoire,
                       .targets = targets,
                       .is_decided = ARENA_ARRAY(arena, bool, targets->count),
                       .is_barren = ARENA_ARRAY(arena, bool, targets->count)};
    for (int i = 0; i < targets->count; i++) {
        const Planned blank = {.target = &targets->items[i]};
        VECTOR_PUSH(arena, &chooser.all, arena_copy(arena, &blank, sizeof blank));
    }
    for (int i = 0; i < targets->count; i++)
        decide(&chooser, i);
    return chooser.all;
}
