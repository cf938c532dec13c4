/* Finding the nests of a routine. */
#include "model/nest.h"

#include "effects/effects.h"
#include "lang/directives.h"
#include "lang/language.h"
#include "model/limits.h"
#include "model/model.h"

/* Loops are one nest only so that they can be fused, which pays for a few shallow ones. Apart, each
 * is analysed faster and tuned by itself. */
enum { LONGEST_RUN = 8, DEEPEST_RUN = 2 };

typedef struct {
    Analysis *analysis;
    NestList nests;
} Search;

/* Whether every loop in the statement has a call that accesses memory. A loop without one is
 * better a nest by itself, which all passes can take. */
static bool calls_throughout(const Unit *unit, const Stmt *stmt)
{
    bool calls = !stmt_is_loop(stmt) || effects_of_stmt(unit, stmt).touching_call;
    for (int i = 0; calls && i < stmt_child_count(stmt); i++)
        calls = calls_throughout(unit, stmt_child(stmt, i));
    return calls;
}

static const Refusal *find_refusal(Search *search, const Site *site)
{
    g_autoptr(NestModel) model = (calls_throughout(site->unit, site->stmt)
                                      ? model_build_with_calls
                                      : model_build)(search->analysis, site, MODEL_TO_REORDER);
    return model->refusal;
}

static Site record(Search *search, const Site *site, const Refusal *refusal)
{
    Site marked = unit_mark(site);
    Nest nest = {marked.routine, marked.stmt->span, marked.stmt->handle, .refusal = refusal};
    VECTOR_PUSH(site->unit->arena, &search->nests, nest);
    return marked;
}

static Site in_fork(const Site *site)
{
    Site trial = *site;
    trial.unit = unit_fork(site->unit->arena, site->unit);
    trial.routine = &trial.unit->routines.items[site->routine - site->unit->routines.items];
    return trial;
}

/* Whether the items make one model; tried on a fork, as grouping changes the tree. */
static bool can_join(Search *search, const Site *block, int first, int count)
{
    Site trial = in_fork(block);
    Site group = unit_group(&trial, first, count);
    g_autoptr(NestModel) model = model_build(search->analysis, &group, MODEL_TO_REORDER);
    for (int i = 0; i < model->arrays.count; i++)
        if (model->arrays.items[i]->is_written && !model->arrays.items[i]->rank &&
            !model->arrays.items[i]->is_hidden)
            return false;
    return !model->refusal && model->statements.count <= LONGEST_RUN &&
           stmt_loop_depth(group.stmt) <= DEEPEST_RUN;
}

/* How many items, from a loop that has a model, belong to its nest. */
static int run_length(Search *search, const Site *block, int first)
{
    int length = 1;
    for (int next = first + 1; next < stmt_child_count(block->stmt); next++) {
        const Stmt *stmt = stmt_child(block->stmt, next);
        if (stmt->kind == STMT_ASSIGN)
            continue;
        Site site = site_child(block, next);
        if (!stmt_is_loop(stmt) || stmt->handle || find_refusal(search, &site) ||
            !can_join(search, block, first, next - first + 1))
            break;
        length = next - first + 1;
    }
    return length;
}

static bool is_array_statement(const Unit *unit, const Stmt *stmt)
{
    bool assigns_array = stmt->kind == STMT_ASSIGN && stmt->as.assign.target->type->rank > 0;
    return !stmt->is_directed && (assigns_array || language_masked(unit, stmt));
}

/* Adjacent array statements are loops that may be fused, once they are written out. */
static Site record_arrays(Search *search, const Site *parent, int first)
{
    const Stmt *block = parent->stmt;
    int end = block->kind == STMT_BLOCK ? MIN(stmt_child_count(block), first + LONGEST_RUN) : 0;
    int length = 1;
    while (first + length < end &&
           is_array_statement(parent->unit, stmt_child(block, first + length)))
        length++;
    Site run = length > 1 ? unit_group(parent, first, length) : site_child(parent, first);
    return record(search, &run,
                  refusal_new(parent->unit->arena, run.stmt->span, "array-syntax",
                              "whet found no better loops for this array statement than the "
                              "compiler makes of it"));
}

/* Whether a loop could be rewritten as a whole, but for its array statements. */
static bool only_computes(const Site *loop)
{
    Effects effects = effects_of_stmt(loop->unit, loop->stmt);
    return loop->stmt->kind == STMT_LOOP && !effects.unknown_call && !effects.touching_call &&
           !effects.jump && !effects.opaque;
}

/* Whether a directive that shares a loop among threads can be moved, and is all that keeps passes
 * from the loop. */
static bool is_shared(Search *search, const Site *site)
{
    if (site->stmt->kind != STMT_LOOP || !site->stmt->is_directed)
        return false;
    Site trial = in_fork(site);
    trial = directives_group(&trial);
    if (directives_read(trial.unit, trial.stmt).refusal)
        return false;
    trial = unit_replace(&trial, directives_strip(site->unit->arena, site->stmt));
    return !find_refusal(search, &trial) || only_computes(&trial);
}

static Site search_children(Search *search, Site site, bool takes_arrays);

/* Records the loop with the lines of its directive, and then the nests inside it. */
static Site record_shared(Search *search, const Site *loop, const Refusal *refusal)
{
    Site group = directives_group(loop);
    group = record(search, &group, refusal);
    search->nests.items[search->nests.count - 1].is_shared = true;
    const Site inner = site_find(&group, directives_loop(group.stmt));
    const Site searched = search_children(search, inner, false);
    return site_above(&searched, inner.path.count - group.path.count);
}

/* Returns the site as it is after the marking below it. */
static Site search_children(Search *search, Site site, bool takes_arrays)
{
    const int count = site.stmt->kind == STMT_GUARD ? 0 : stmt_child_count(site.stmt);
    for (int i = 0; i < count && i < stmt_child_count(site.stmt); i++) {
        Site child = site_child(&site, i);
        if (takes_arrays && !child.stmt->handle && is_array_statement(site.unit, child.stmt)) {
            child = record_arrays(search, &site, i);
            site = site_above(&child, 1);
            continue;
        }
        if (!takes_arrays && !stmt_loop_depth(child.stmt))
            continue;
        const Refusal *refusal = stmt_is_loop(child.stmt) ? find_refusal(search, &child) : NULL;
        if (stmt_is_loop(child.stmt) && !refusal) {
            if (site.stmt->kind == STMT_BLOCK && !child.stmt->handle)
                child = unit_group(&site, i, run_length(search, &site, i));
            child = record(search, &child, NULL);
        } else if (is_shared(search, &child)) {
            child = record_shared(search, &child, refusal);
            i = child.route.items[child.route.count - 1];
        } else {
            bool takes_inner = takes_arrays && !(refusal && only_computes(&child));
            child = search_children(search, refusal ? record(search, &child, refusal) : child,
                                    takes_inner);
        }
        site = site_above(&child, 1);
    }
    return site;
}

static Site search_by_syntax(Search *search, Site site)
{
    const Language *language = site.unit->language;
    if (language->is_nest(site.stmt) || language->is_call_nest(site.unit, site.stmt))
        return record(search, &site, NULL);
    for (int i = 0; i < stmt_child_count(site.stmt); i++) {
        Site child = search_by_syntax(search, site_child(&site, i));
        site = site_above(&child, 1);
    }
    return site;
}

NestList nest_find_by_syntax(Unit *unit, Routine *routine)
{
    Search search = {0};
    search_by_syntax(&search, site_of_routine(unit, routine));
    return search.nests;
}

NestList nest_find_all(Analysis *analysis, Unit *unit, Routine *routine)
{
    Search search = {.analysis = analysis};
    const Site body = site_of_routine(unit, routine);
    const Refusal *too_large = limits_check_routine(unit, routine);
    if (too_large)
        record(&search, &body, too_large);
    else if (unit->rules.arrays_grow)
        return nest_find_by_syntax(unit, routine);
    else
        search_children(&search, body, unit->rules.has_array_syntax);
    return search.nests;
}
