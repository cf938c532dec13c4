/* A loop that the model refuses stands for the refused loops in it. It also stands for a few nests
 * that the model takes, if they are short or if one of its plans rewrites a loop around them. Else
 * those are better tuned one by one.
 *
 * The refused loop around a hot nest has little time of its own, so the profile does not list it.
 * It becomes a target all the same, as moves may let a plan take both. */
#include "plan/regions.h"

#include "effects/effects.h"
#include "lang/language.h"
#include "model/model.h"
#include "plan/paths.h"

enum { MOST_TAKEN_OVER = 2, DEEPEST_TO_CLIMB = 2 };

static const double WORTH_CLIMBING = 0.02, SECONDS_FOR_ALL = 8;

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

/* The site of the loop around a target, if the search for nests has met it. */
static Site loop_around(const PlanTarget *target)
{
    Site site = unit_find_handle(target->unit, target->nest.handle);
    const bool can_climb = stmt_loop_depth(site.stmt) <= DEEPEST_TO_CLIMB;
    while (can_climb && site.path.count > 1) {
        site = site_above(&site, 1);
        if (stmt_is_loop(site.stmt))
            return site.stmt->kind == STMT_LOOP && site.stmt->handle ? site : (Site){0};
    }
    return (Site){0};
}

static void climb(Analysis *analysis, PlanTargets *targets, int index)
{
    PlanTarget outer = targets->items[index];
    if (outer.is_for_memory || outer.unit->rules.arrays_grow || outer.share < WORTH_CLIMBING)
        return;
    const Site loop = loop_around(&outer);
    if (!loop.stmt)
        return;
    const Effects effects = effects_of_stmt(loop.unit, loop.stmt);
    for (int i = 0; i < targets->count; i++)
        if (targets->items[i].unit == loop.unit &&
            targets->items[i].nest.handle == loop.stmt->handle)
            return;
    if ((effects.opaque && !language_masked(loop.unit, effects.opaque)) || effects.unknown_call)
        return;
    g_autoptr(NestModel) model = model_build(analysis, &loop, MODEL_TO_REORDER);
    outer.nest =
        (Nest){loop.routine, loop.stmt->span, loop.stmt->handle, .refusal = model->refusal};
    outer.is_climbed = true;
    VECTOR_PUSH(loop.unit->arena, targets, outer);
}

/* Why a nest has no plan. The model's refusal of it is no reason once the prelude has removed that,
 * but for array statements, whose loops the user has never seen. */
static const Refusal *obstacle_of(Analysis *analysis, const PlanTarget *target, const Plans *plans)
{
    const Refusal *refusal = target->nest.refusal;
    if (refusal && (!plans->is_modelled || g_str_equal(refusal->code, "array-syntax")))
        return refusal;
    const Draft *draft = refusal ? plans->prepared : plans->original;
    if (refusal && !stmt_loop_depth(unit_find_handle(draft->unit, draft->handle).stmt))
        return refusal;
    const Refusal *found = traits_obstacle(analysis, draft->unit, draft->handle);
    return refusal_new(target->unit->arena, found->span.source ? found->span : target->nest.span,
                       found->code, "%s", found->message);
}

typedef struct {
    Arena *arena;
    const Repertoire *repertoire;
    PlanTargets *targets;
    PlannedList all;
    double seconds_for_all; /* what the search may take for a nest with all of the time */
    bool *is_decided;
    bool *is_barren; /* it was searched, and has no plan */
} Chooser;

static void decide(Chooser *chooser, int index);

/* Why the loops around a target leave nothing to search for; else NULL. */
static const Refusal *spoken_for(Chooser *chooser, const PlanTarget *target)
{
    const Refusal *why = NULL;
    for (int i = 0; i < chooser->targets->count; i++) {
        if (!holds(&chooser->targets->items[i], target))
            continue;
        decide(chooser, i);
        if (chooser->all.items[i]->plans.list.count)
            return refusal_new(target->unit->arena, target->nest.span, "in-region",
                               "it is tuned as a part of the loop around it");
        /* The passes that were offered a loop were offered those in it too. */
        if (chooser->is_barren[i] && !target->nest.is_shared)
            why = target->nest.refusal;
    }
    return why;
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
    for (int i = 0; i < targets->count; i++) {
        const PlanTarget *other = &targets->items[i];
        rivals += is_rival(target, other);
        if (!rival && (target->is_climbed ? holds(target, other) : is_rival(target, other)))
            rival = other;
    }
    const bool arrays_grow = target->unit->rules.arrays_grow;
    target->why_not = spoken_for(chooser, target);
    if (target->why_not)
        return;
    const Refusal *gives_way =
        target->nest.refusal ? target->nest.refusal
                             : refusal_new(target->unit->arena, target->nest.span, "in-region",
                                           "the nests in it are tuned one by one");
    if (rivals > (arrays_grow ? 0 : MOST_TAKEN_OVER))
        target->why_not = gives_way;
    if (target->why_not || arrays_grow)
        return;
    Repertoire own = *chooser->repertoire;
    own.all = plan_paths_strategies(chooser->arena, target, &chooser->repertoire->all);
    const Plans plans =
        beam_search(chooser->arena, &own, target, chooser->seconds_for_all * target->share);
    chooser->is_barren[index] = !plans.list.count && !target->is_climbed;
    if (!plans.list.count)
        target->why_not = obstacle_of(own.context->analysis, target, &plans);
    else if (rival && !rewrites_around(&plans, rival->nest.span))
        target->why_not = gives_way;
    else
        chooser->all.items[index]->plans = plans;
}

/* A loop's share includes its callees', so shares may add up to more than 1. */
static double seconds_for_all(const PlanTargets *targets)
{
    double sum = 0;
    for (int i = 0; i < targets->count; i++) {
        bool is_held = targets->items[i].is_for_memory;
        for (int k = 0; k < targets->count; k++)
            is_held |= holds(&targets->items[k], &targets->items[i]);
        sum += is_held ? 0 : targets->items[i].share;
    }
    return SECONDS_FOR_ALL / CLAMP(sum, 1, 2);
}

PlannedList regions_search(Arena *arena, const Repertoire *repertoire, PlanTargets *targets)
{
    for (int i = 0, count = targets->count; i < count; i++)
        if (!targets->items[i].is_climbed)
            climb(repertoire->context->analysis, targets, i);
    Chooser chooser = {.arena = arena,
                       .repertoire = repertoire,
                       .targets = targets,
                       .seconds_for_all = seconds_for_all(targets),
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
