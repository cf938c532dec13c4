/* Gathers the facts about each loop. */
#include "report/loops/listing.h"

#include "report/loops/parallelism.h"

typedef struct {
    const PassContext *context;
    int line;
    Listing loops;
} Lister;

static bool same_access(const Expr *a, const Expr *b)
{
    return a && b ? expr_equal(a, b) : a == b;
}

/* A statement that names one element twice gives each of its dependences twice. */
static bool is_listed(const Dependences *listed, const Dependence *one)
{
    for (int i = 0; i < listed->list.count; i++) {
        const Dependence *other = &listed->list.items[i];
        if (other->kind == one->kind && other->carrier == one->carrier &&
            other->source_stmt == one->source_stmt && other->sink_stmt == one->sink_stmt &&
            same_access(other->source_access, one->source_access) &&
            same_access(other->sink_access, one->sink_access))
            return true;
    }
    return false;
}

/* A variable of which each iteration gets its own copy carries nothing. */
static bool is_own(const Dependence *one, const Parallelism *parallelism)
{
    if (one->carrier != 0)
        return one->carrier < 0 && one->directions.count == 1;
    return !symbol_list_has(&parallelism->privates, expr_variable(one->variable));
}

static Dependences own_dependences(Analysis *analysis, const Site *loop,
                                   const Parallelism *parallelism)
{
    Dependences all = dependence_list(analysis, loop);
    Dependences own = {.refusal = all.refusal, .needs = all.needs};
    for (int i = 0; i < all.list.count; i++) {
        const Dependence *one = &all.list.items[i];
        if (is_own(one, parallelism) && !is_listed(&own, one))
            VECTOR_PUSH(loop->unit->arena, &own.list, *one);
    }
    return own;
}

static LoopFacts examine(const PassContext *context, const Site *loop, int depth)
{
    const char *vectorizer = loop->unit->rules.arrays_grow ? "vectorize-array" : "vectorize";
    LoopFacts facts = {
        .site = *loop,
        .depth = depth,
        .parallelism = parallelism_of(context, loop),
        .no_vectors = parallelism_ask_pass(context, loop, vectorizer),
        .no_tiles = parallelism_ask_pass(context, loop, "tile"),
    };
    facts.dependences = own_dependences(context->analysis, loop, &facts.parallelism);
    if (facts.parallelism.refusal)
        facts.remedies = parallelism_remedies(context, loop);
    return facts;
}

static void visit(Lister *lister, const Site *site, int depth, bool is_wanted)
{
    const Stmt *stmt = site->stmt;
    if (stmt_is_loop(stmt)) {
        depth++;
        is_wanted |= span_line(stmt->span) == lister->line;
        if (is_wanted)
            VECTOR_PUSH(site->unit->arena, &lister->loops, examine(lister->context, site, depth));
    }
    for (int i = 0; i < stmt_child_count(stmt); i++) {
        const Stmt *child = stmt_child(stmt, i);
        if (stmt_loop_depth(child) == 0 ||
            (stmt->kind == STMT_GUARD && child != stmt->as.guard.fast))
            continue;
        Site inner = site_child(site, i);
        visit(lister, &inner, depth, is_wanted);
    }
}

Listing listing_of_unit(const PassContext *context, Unit *unit, ListingFilter filter)
{
    Lister lister = {.context = context, .line = filter.line};
    for (int i = 0; i < unit->routines.count; i++) {
        Routine *routine = &unit->routines.items[i];
        if (filter.routine && filter.routine->symbol != routine->symbol)
            continue;
        Site site = site_of_routine(unit, routine);
        visit(&lister, &site, 0, filter.line == 0);
    }
    return lister.loops;
}
