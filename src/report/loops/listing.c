/* Gathers the facts about each loop. */
#include "report/loops/listing.h"

#include "model/limits.h"
#include "report/loops/parallelism.h"

typedef struct {
    const ListingScope *scope;
    void (*take)(const Listing *, void *);
    void *data;
    const Refusal *too_large; /* of the routine */
    Listing *nest;            /* NULL outside the loops that are wanted */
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

static Dependences own_dependences(Dependences all, const Site *loop,
                                   const Parallelism *parallelism)
{
    Dependences own = {.refusal = all.refusal, .needs = all.needs};
    for (int i = 0; i < all.list.count; i++) {
        const Dependence *one = &all.list.items[i];
        if (is_own(one, parallelism) && !is_listed(&own, one))
            VECTOR_PUSH(loop->unit->arena, &own.list, *one);
    }
    return own;
}

/* Arrays may change their shape, so there is no affine model; the vectorizer has the reasons. */
static LoopFacts examine_interpreted(const PassContext *context, const Site *loop, int depth)
{
    Arena *arena = loop->unit->arena;
    InterpretedLoop *found = ARENA_NEW(arena, InterpretedLoop);
    *found = interpreted_loop_examine(context, loop);
    const Refusal *serial = refusal_new(arena, loop->stmt->span, "arrays-grow",
                                        "the engine runs its iterations one by one, until "
                                        "`vectorize` turns them into operations on arrays");
    return (LoopFacts){.site = *loop,
                       .depth = depth,
                       .parallelism.refusal = found->no_vectors ? found->no_vectors : serial,
                       .no_vectors = found->no_vectors,
                       .no_tiles = parallelism_ask_pass(context, loop, "tile"),
                       .dependences = dependence_list(context->analysis, loop),
                       .interpreted = found};
}

static LoopFacts examine(const Lister *lister, const Site *loop, int depth)
{
    const Refusal *limit = lister->too_large ? lister->too_large : limits_check_loop(loop);
    if (limit)
        return (LoopFacts){.site = *loop,
                           .depth = depth,
                           .parallelism.refusal = limit,
                           .no_vectors = limit,
                           .no_tiles = limit,
                           .dependences.refusal = limit};
    const PassContext *context = lister->scope->context;
    if (loop->unit->rules.arrays_grow)
        return examine_interpreted(context, loop, depth);
    Dependences all = {0};
    LoopFacts facts = {
        .site = *loop,
        .depth = depth,
        .parallelism = parallelism_of(context, loop, &all),
        .no_vectors = parallelism_ask_pass(context, loop, "vectorize"),
        .no_tiles = parallelism_ask_pass(context, loop, "tile"),
    };
    facts.dependences = own_dependences(all, loop, &facts.parallelism);
    if (facts.parallelism.refusal)
        facts.remedies = parallelism_remedies(context, loop, facts.parallelism.refusal);
    return facts;
}

static void visit(const Lister *lister, const Site *site, int depth);

static void list_nest(const Lister *lister, const Site *site, int depth)
{
    Unit view = *site->unit;
    view.arena = arena_new();
    Site own = *site;
    own.unit = &view;
    Listing nest = {0};
    Lister inside = *lister;
    inside.nest = &nest;
    visit(&inside, &own, depth);
    lister->take(&nest, lister->data);
    arena_free(view.arena);
}

static void visit(const Lister *lister, const Site *site, int depth)
{
    const Stmt *stmt = site->stmt;
    const int line = lister->scope->line;
    if (stmt_is_loop(stmt) && !lister->nest && (line == 0 || span_line(stmt->span) == line)) {
        list_nest(lister, site, depth);
        return;
    }
    depth += stmt_is_loop(stmt);
    if (stmt_is_loop(stmt) && lister->nest)
        VECTOR_PUSH(site->unit->arena, lister->nest, examine(lister, site, depth));
    for (int i = 0; i < stmt_child_count(stmt); i++) {
        const Stmt *child = stmt_child(stmt, i);
        if (stmt_loop_depth(child) == 0 ||
            (stmt->kind == STMT_GUARD && child != stmt->as.guard.fast))
            continue;
        Site inner = site_child(site, i);
        visit(lister, &inner, depth);
    }
}

void listing_each_nest(const ListingScope *scope, void (*take)(const Listing *, void *), void *data)
{
    Lister lister = {.scope = scope, .take = take, .data = data};
    for (int i = 0; i < scope->unit->routines.count; i++) {
        Routine *routine = &scope->unit->routines.items[i];
        if (scope->routine && scope->routine->symbol != routine->symbol)
            continue;
        Site site = site_of_routine(scope->unit, routine);
        lister.too_large = limits_check_routine(scope->unit, routine);
        visit(&lister, &site, 0);
    }
}
