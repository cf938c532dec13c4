/* Finding the nests of a routine. */
#include "analysis/nest.h"

#include "analysis/model.h"

/* Past this many statements a run is cut, so that each part can be analysed and tuned quickly. */
enum { LONGEST_RUN = 40 };

typedef struct {
    Analysis *analysis;
    NestList nests;
} Search;

/* How many statements the model has, or -1 with the reason. */
static int measure(Search *search, const Site *site, const Refusal **refusal)
{
    g_autoptr(NestModel) model = model_build(search->analysis, site, MODEL_TO_REORDER);
    *refusal = model->refusal;
    return model->refusal ? -1 : model->statements.count;
}

static Site record(Search *search, const Site *site, const Refusal *refusal)
{
    Site marked = unit_mark(site);
    Nest nest = {marked.routine, marked.stmt->span, marked.stmt->handle, refusal};
    VECTOR_PUSH(site->unit->arena, &search->nests, nest);
    return marked;
}

/* Whether the items make one model; tried on a fork, as grouping changes the tree. */
static bool can_join(Search *search, const Site *block, int first, int count)
{
    Site trial = *block;
    trial.unit = unit_fork(block->unit->arena, block->unit);
    trial.routine = &trial.unit->routines.items[block->routine - block->unit->routines.items];
    Site group = unit_group(&trial, first, count);
    const Refusal *refusal = NULL;
    int statements = measure(search, &group, &refusal);
    return statements >= 0 && statements <= LONGEST_RUN;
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
        const Refusal *refusal = NULL;
        if (!stmt_is_loop(stmt) || stmt->handle || measure(search, &site, &refusal) < 0 ||
            !can_join(search, block, first, next - first + 1))
            break;
        length = next - first + 1;
    }
    return length;
}

/* Returns the site as it is after the marking below it. */
static Site search_children(Search *search, Site site)
{
    const int count = site.stmt->kind == STMT_GUARD ? 0 : stmt_child_count(site.stmt);
    for (int i = 0; i < count && i < stmt_child_count(site.stmt); i++) {
        Site child = site_child(&site, i);
        if (!stmt_loop_depth(child.stmt))
            continue;
        const Refusal *refusal = NULL;
        if (stmt_is_loop(child.stmt) && measure(search, &child, &refusal) >= 0) {
            if (site.stmt->kind == STMT_BLOCK && !child.stmt->handle)
                child = unit_group(&site, i, run_length(search, &site, i));
            child = record(search, &child, NULL);
        } else {
            child = search_children(search, refusal ? record(search, &child, refusal) : child);
        }
        site = site_above(&child, 1);
    }
    return site;
}

NestList nest_find_all(Analysis *analysis, Unit *unit, Routine *routine)
{
    Search search = {.analysis = analysis};
    search_children(&search, site_of_routine(unit, routine));
    return search.nests;
}
