/* One build with many variants of many nests. Each nest becomes
 *
 *     variant = whet_turn(nest);
 *     whet_start(nest);
 *     if (variant == 1) ...
 *     if (variant == 2) ...
 *     if (variant == 0) THE ORIGINAL
 *     whet_stop(nest);
 *
 * and only the files that hold these are compiled again. The variable is volatile, so that all
 * variants seem equally likely: at the end of a chain of tests, gcc would compile one for size. */
#include "tune/switch/switch.h"

#include "effects/effects.h"
#include "il/build.h"
#include "probe/probe.h"
#include "project/compare.h"
#include "tune/replay/capture_probes.h"

/* Of a program that takes over twice as long, a run has to get only this far. */
static const double trial_seconds = 2;

static bool declares_for_later(Arena *arena, const Stmt *stmt)
{
    const StmtList items = stmt_items(arena, build_sequence(arena, &stmt, 1));
    for (int i = 0; i < items.count; i++)
        if (items.items[i]->kind == STMT_DECLARE || stmt_hides_declaration(items.items[i]))
            return true;
    return false;
}

/* C allows a label only once. */
const char *switch_obstacle(const Site *site)
{
    if (site->unit->rules.has_pointers && effects_of_stmt(site->unit, site->stmt).label)
        return "it holds a label, so it cannot stand twice in its routine";
    return declares_for_later(site->unit->arena, site->stmt)
               ? "it declares a variable for the code after it"
               : NULL;
}

void switch_open(const Tuner *tuner, TuneTarget *target)
{
    if (target->not_timed || tuner->measure.pattern || switch_obstacle(&target->site))
        return;
    const double run = reference_seconds(project_reference(tuner->project));
    target->switched.is_on = true;
    if (run > 2 * trial_seconds)
        target->switched.most_calls = MAX((int64_t)((double)target->calls * trial_seconds / run),
                                          MIN(target->calls, SWITCH_MAX_VARIANTS));
}

double switch_least_seconds(const Tuner *tuner)
{
    const double run = reference_seconds(project_reference(tuner->project));
    return tuner->build_seconds + fmin(run, 2 * trial_seconds);
}

int64_t switch_timed_calls(const TuneTarget *target)
{
    return target->switched.most_calls ? target->switched.most_calls : target->calls;
}

double switch_bytes(const TuneTarget *target, const Candidate *candidate)
{
    const Span span = target->result->nest.span;
    return fmax((double)candidate->growth, span.end - span.begin);
}

static bool changes_beside(const Site *site)
{
    for (int level = 1; level < site->path.count; level++) {
        const Stmt *parent = site->path.items[level - 1];
        if (parent->text == TEXT_GENERATED)
            return true;
        for (int i = 0; i < stmt_child_count(parent); i++)
            if (i != site->route.items[level] && stmt_child(parent, i)->text != TEXT_VERBATIM)
                return true;
    }
    return false;
}

static Site rewritten_site(const TuneTarget *target, const Rewrite *rewrite)
{
    const RecipeNest *nest = &rewrite->run.nests.items[target->nest];
    return unit_find_handle(nest->unit, nest->handle);
}

bool switch_changes_beside(const TuneTarget *target, const Rewrite *rewrite)
{
    const Site site = rewritten_site(target, rewrite);
    if (!site.stmt || changes_beside(&site))
        return true;
    for (int i = 0; i < rewrite->units.count; i++) {
        const Unit *unit = rewrite->units.items[i];
        for (int k = 0; k < unit->routines.count; k++)
            if (&unit->routines.items[k] != site.routine &&
                unit->routines.items[k].body->text != TEXT_VERBATIM)
                return true;
    }
    return false;
}

const Stmt *switch_variant(const TuneTarget *target, const Rewrite *rewrite)
{
    const Site site = rewritten_site(target, rewrite);
    Arena *arena = site.unit->arena;
    const bool is_built_alike =
        g_strcmp0(recipe_describe_build(arena, &rewrite->run.build),
                  recipe_describe_build(arena, &target->original.build_options)) == 0;
    return is_built_alike && !switch_changes_beside(target, rewrite) ? site.stmt : NULL;
}

TuneTargets switch_targets(Arena *arena, const Contenders *contenders)
{
    TuneTargets targets = {0};
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (int i = 0; i < contenders->count; i++)
        if (g_hash_table_add(seen, contenders->items[i]->target))
            VECTOR_PUSH(arena, &targets, contenders->items[i]->target);
    return targets;
}

/* A variant brings the handles of its own run, so a nest is found again by its route. */
static Site refresh(const Site *stale)
{
    Site site = site_of_routine(stale->unit, stale->routine);
    for (int level = 1; level < stale->route.count; level++)
        site = site_child(&site, stale->route.items[level]);
    return site;
}

/* Where a variant falls back on the whole original, the switch's own copy of that will do, which
 * halves what has to be compiled. */
static const Stmt *without_fallback(Arena *arena, const Stmt *variant, Span original,
                                    const Stmt *instead)
{
    if (variant->kind == STMT_BLOCK && stmt_child_count(variant) == 1)
        return stmt_with_child(arena, variant, 0,
                               without_fallback(arena, stmt_child(variant, 0), original, instead));
    const Stmt *fallback = variant->kind == STMT_GUARD ? variant->as.guard.fallback : NULL;
    if (!fallback || fallback->text != TEXT_VERBATIM || !span_contains(fallback->span, original))
        return variant;
    return stmt_with_child(arena, variant, stmt_child_count(variant) - 1, instead);
}

const Stmt *switch_case(Arena *arena, const Symbol *choice, int number, const Stmt *stmt,
                        const Stmt *otherwise)
{
    const Expr *is_chosen =
        build_binary(arena, OP_EQUAL, build_variable(arena, choice), build_integer(arena, number));
    return build_if(arena, is_chosen, build_scope(arena, &stmt, 1), otherwise);
}

static void insert_switch(const Site *site, const TuneTarget *target, const Contenders *contenders)
{
    Arena *arena = site->unit->arena;
    Type *type = arena_copy(arena, &type_long, sizeof type_long);
    type->is_volatile = true;
    const Symbol *choice = symbol_fresh(arena, "whet_variant", type);
    StmtList cases = {0};
    for (int i = 0, number = 0; i < contenders->count; i++) {
        Contender *contender = contenders->items[i];
        if (contender->target != target)
            continue;
        contender->number = ++number;
        const Stmt *variant =
            without_fallback(arena, contender->candidate->variant, site->stmt->span,
                             capture_probes_fall_back(site->unit, target->nest, choice));
        VECTOR_PUSH(arena, &cases, switch_case(arena, choice, number, variant, NULL));
    }
    VECTOR_PUSH(arena, &cases, switch_case(arena, choice, 0, site->stmt, NULL));
    capture_probes_replace_by_turns(site, target->nest, choice,
                                    build_sequence(arena, cases.items, cases.count));
}

Version switch_version(Arena *arena, const Tuner *tuner, const Contenders *contenders)
{
    const Rewrite rewrite = tuner_rewrite(arena, tuner, NULL, &(StringList){0});
    Version version = tuner_version(arena, tuner, &rewrite);
    const TuneTargets targets = switch_targets(arena, contenders);
    Site *sites = ARENA_ARRAY(arena, Site, targets.count);
    for (int i = 0; i < targets.count; i++) {
        const RecipeNest *nest = &rewrite.run.nests.items[targets.items[i]->nest];
        sites[i] = unit_find_handle(nest->unit, nest->handle);
    }
    for (int i = 0; i < targets.count; i++) {
        const Site site = refresh(&sites[i]);
        insert_switch(&site, targets.items[i], contenders);
    }
    GHashTable *printed = arena_pointer_table(arena);
    for (int i = 0; i < targets.count; i++)
        if (g_hash_table_add(printed, sites[i].unit))
            probe_install(arena, &version, tuner_file(tuner, sites[i].unit)->path, sites[i].unit,
                          capture_probes_declarations);
    VECTOR_PUSH(arena, &version.link_objects, tuner->capture_object);
    return version;
}
