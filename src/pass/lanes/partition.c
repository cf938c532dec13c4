/* Moves an OpenMP directive off a loop nest, onto a loop that only finds each thread's range.
 *
 *     #pragma omp parallel for          #pragma omp parallel
 *     for (i = 0; i < n; i++)           {
 *         body                              #pragma omp for schedule(static) nowait
 *                                           for (i = 0; i < n; i++) { end = i + 1; count++; }
 *                                           for (i = end - count; i < end; i++)
 *                                               body
 *                                       }
 *
 * The static schedule gives a thread at most one run of iterations, so each runs the same ones in
 * the same order as before, and nothing has to be proven of the body. Without OpenMP the range is
 * the whole. What remains is a serial nest, which any pass may rewrite: whatever that declares is
 * the thread's own. Compilers reduce the first loop to its final values.
 *
 * Of collapsed loops only one is shared out. That changes which thread runs an iteration, so it is
 * refused where the program could tell. */
#include "effects/liveness.h"
#include "lang/directives.h"
#include "lang/language.h"
#include "rewrite/counted.h"

#include <string.h>

/* A loop with a constant count below this would leave threads idle. */
enum { FEW_TRIPS = 64 };

typedef struct {
    const PassContext *context;
    const Unit *unit;
    Arena *arena;
    Worksharing sharing;
    Site nest;   /* the loop without its directive, in a fork */
    Site serial; /* the same, where the routine's other directives read nothing either */
    Effects effects;
    SymbolList counters; /* of all loops in the nest */
    SymbolList renamed;  /* variables from outside that each thread is to declare for itself */
} Partition;

static bool add_counter(const Stmt *stmt, void *context)
{
    Partition *partition = context;
    if (stmt->kind == STMT_LOOP && !stmt->as.loop.declares_counter)
        symbol_list_add(partition->arena, &partition->counters, stmt->as.loop.counter);
    return true;
}

static bool is_named(const Unit *unit, const Symbol *symbol, const char *name)
{
    return (unit->rules.ignores_case ? g_ascii_strcasecmp : strcmp)(symbol->name, name) == 0;
}

static bool is_listed(const Partition *partition, const Symbol *symbol)
{
    const StringList *names = &partition->sharing.privates;
    for (int i = 0; i < names->count; i++)
        if (is_named(partition->unit, symbol, names->items[i]))
            return true;
    return false;
}

/* Whether the directive's other clauses may name the variable. */
static bool is_in_team_clause(const Partition *partition, const Symbol *symbol)
{
    g_autofree char *name = g_regex_escape_string(symbol->name, -1);
    return g_regex_match_simple(arena_printf(partition->arena, "\\b%s\\b", name),
                                partition->sharing.for_team, G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

/* With OpenMP, the nest leaves a private variable as it was, so only the build without matters. */
static bool can_rename(const Partition *partition, const Symbol *symbol)
{
    const bool is_private =
        is_listed(partition, symbol) || symbol_list_has(&partition->counters, symbol);
    const Site *site = is_private ? &partition->serial : &partition->nest;
    return symbol->kind == SYMBOL_LOCAL && rewrite_can_hold(symbol->type) &&
           !stmt_declares(site->stmt, symbol) && !is_in_team_clause(partition, symbol) &&
           rewrite_can_rename(site->unit, site->stmt, symbol) &&
           !liveness_reads_first(site->unit, site->stmt, symbol) && !liveness_after(site, symbol);
}

typedef struct {
    const Partition *partition;
    const char *name;
    const Symbol *found;
} Lookup;

static bool find_named(const Expr *expr, void *context)
{
    Lookup *lookup = context;
    if (expr->kind == EXPR_VARIABLE &&
        is_named(lookup->partition->unit, expr->as.symbol, lookup->name) &&
        !stmt_declares(lookup->partition->nest.stmt, expr->as.symbol))
        lookup->found = expr->as.symbol;
    return true;
}

/* The variable of that name that the statement uses, unless the nest declares it; or NULL. */
static const Symbol *named_in(const Partition *partition, const Stmt *stmt, const char *name)
{
    Lookup lookup = {partition, name, NULL};
    stmt_walk_exprs(stmt, find_named, &lookup);
    return lookup.found;
}

/* The names in the `private` clause that it must keep; NULL if there are none. */
static const char *kept_privates(const Partition *partition)
{
    const char *list = NULL;
    for (int i = 0; i < partition->sharing.privates.count; i++) {
        const char *name = partition->sharing.privates.items[i];
        const Symbol *symbol = named_in(partition, partition->nest.stmt, name);
        bool is_needed = symbol || !named_in(partition, partition->nest.routine->body, name);
        for (int k = 0; k < partition->renamed.count; k++)
            is_needed &= !is_named(partition->unit, partition->renamed.items[k], name);
        if (is_needed)
            list = rewrite_list(partition->arena, list, name);
    }
    return list;
}

/* The variables that the region's clauses read, or keep from the nest's stores. */
static ExprList kept_uses(const Partition *partition)
{
    ExprList uses = {0};
    for (int i = 0; i < partition->sharing.uses.count; i++) {
        const Expr *use = partition->sharing.uses.items[i];
        if (!symbol_list_has(&partition->renamed, expr_variable(use)))
            VECTOR_PUSH(partition->arena, &uses, use);
    }
    const SymbolList *writes = &partition->effects.writes;
    for (int i = 0; i < writes->count; i++)
        if (!symbol_list_has(&partition->renamed, writes->items[i]) &&
            !stmt_declares(partition->nest.stmt, writes->items[i]) &&
            (is_listed(partition, writes->items[i]) ||
             is_in_team_clause(partition, writes->items[i])))
            VECTOR_PUSH(partition->arena, &uses,
                        build_variable(partition->arena, writes->items[i]));
    return uses;
}

static bool find_directive(const Stmt *stmt, void *context)
{
    Lookup *lookup = context;
    const Unit *unit = lookup->partition->unit;
    if (!lookup->name && stmt->is_directed)
        lookup->name = unit->language->directive(unit, stmt);
    return true;
}

static const Refusal *check_surroundings(const Partition *partition, const Site *site,
                                         const Stmt *loop)
{
    Arena *arena = partition->arena;
    for (int i = 0; i < site->path.count - 1; i++)
        if (site->path.items[i]->is_directed && site->path.items[i]->kind != STMT_OPAQUE)
            return refusal_new(arena, loop->span, "directed",
                               "the directive for line %d keeps this loop as it is",
                               span_line(site->path.items[i]->span));
    if (directives_has_neighbour(site))
        return refusal_new(arena, loop->span, "directed",
                           "the line beside your directive may apply to this loop as well");
    Lookup inner = {.partition = partition};
    stmt_walk(loop->as.loop.body, find_directive, &inner);
    const Stmt *opaque = partition->effects.opaque;
    if (inner.name || opaque)
        return refusal_new(arena, opaque ? opaque->span : loop->span, "directed",
                           "%s inside keeps your directive on its loop",
                           opaque ? opaque->as.opaque.form : "another directive");
    return NULL;
}

/* Why it may matter which thread runs an iteration of collapsed loops, or NULL. */
static const char *shows_threads(const Partition *partition)
{
    const Effects *effects = &partition->effects;
    if (!partition->sharing.starts_threads)
        return "other loops of the region may count on it";
    if (partition->sharing.reduces && !partition->context->may_reassociate)
        return "the reduction would round differently; --reassociate allows that";
    if (g_regex_match_simple("firstprivate", partition->sharing.for_team, G_REGEX_CASELESS, 0))
        return "a firstprivate variable may carry a value from one to the next";
    return effects->unknown_call || effects->volatile_access
               ? "a call or a thread's own variable may depend on it"
               : NULL;
}

static bool has_few_trips(const Counted *loop)
{
    int64_t first = 0, limit = 0;
    return expr_current_value(loop->first, &first) && expr_current_value(loop->limit, &limit) &&
           (double)limit - (double)first < (double)FEW_TRIPS * (double)loop->step;
}

/* Of the loops that the directive takes in, the outermost with many iterations. OpenMP
 * evaluates all their bounds in advance too. */
static Counted loop_to_share(const Partition *partition, const Counted *whole)
{
    Counted loop = *whole;
    for (int i = 1; i < partition->sharing.loops && has_few_trips(&loop); i++) {
        const Site inner = site_find(loop.site, stmt_unwrap(loop.body));
        loop = counted_loop(partition->context, arena_copy(partition->arena, &inner, sizeof inner),
                            COUNTED_ONLY);
        if (loop.refusal || loop.step < 0 || !counted_is_invariant(whole, loop.first) ||
            !counted_is_invariant(whole, loop.limit))
            return *whole;
    }
    return loop;
}

static bool bounds_use_own_copy(const Partition *partition, const Counted *loop)
{
    for (int i = 0; i < partition->sharing.privates.count; i++) {
        Lookup lookup = {partition, partition->sharing.privates.items[i], NULL};
        expr_walk(loop->first, find_named, &lookup);
        expr_walk(loop->limit, find_named, &lookup);
        if (lookup.found)
            return true;
    }
    return false;
}

static const Refusal *check_variables(const Partition *partition, const Counted *shared)
{
    Arena *arena = partition->arena;
    const Span span = partition->nest.stmt->span;
    for (int i = 0; i < partition->counters.count; i++)
        if (!symbol_list_has(&partition->renamed, partition->counters.items[i]))
            return refusal_new(arena, span, "counter-live",
                               "the counter '%s' may be used outside its loop, so a thread cannot "
                               "be given its own",
                               partition->counters.items[i]->name);
    const char *privates = kept_privates(partition);
    if (privates && !partition->sharing.starts_threads)
        return refusal_new(arena, span, "directed", "private(%s) ties your directive to this loop",
                           privates);
    if (shared->step < 0 || bounds_use_own_copy(partition, shared))
        return refusal_new(arena, span, "directed",
                           "the loop counts down, or its bounds use a private variable");
    if (partition->sharing.loops > 1 && has_few_trips(shared))
        return refusal_new(arena, span, "directed",
                           "none of the collapsed loops has enough iterations to share out alone");
    const char *why = partition->sharing.loops > 1 ? shows_threads(partition) : NULL;
    return why ? refusal_new(arena, span, "directed",
                             "without 'collapse', iterations would go to other threads, and %s",
                             why)
               : NULL;
}

typedef struct {
    const Stmt *from, *to;
} Swap;

static const Stmt *swap_loop(const Stmt *stmt, void *context)
{
    const Swap *swap = context;
    return stmt == swap->from ? swap->to : NULL;
}

static const Symbol *declare(Arena *arena, StmtList *items, const Symbol *like, const char *suffix,
                             const Type *type, const Expr *value)
{
    const Symbol *symbol =
        symbol_fresh(arena, arena_printf(arena, "%s_%s", like->name, suffix), type);
    VECTOR_PUSH(arena, items, build_declare(arena, symbol, value));
    return symbol;
}

/* Appends the search for a thread's range, and returns the loop over that. */
static const Stmt *find_range(const Counted *loop, StmtList *items)
{
    Arena *arena = loop->arena;
    const Symbol *counter = loop->counter;
    const Type *type = counter->type;
    const Expr *zero = build_integer(arena, 0);
    const Expr *end = build_variable(arena, declare(arena, items, counter, "end", type, zero));
    int64_t first = 0;
    const bool fits = type->is_unsigned || type->size >= type_long.size ||
                      (expr_constant(loop->first, &first) && first >= 0);
    const Expr *length = build_variable(
        arena, declare(arena, items, counter, "length", fits ? type : &type_long, zero));
    const Symbol *own =
        loop->stmt->as.loop.declares_counter ? symbol_fresh(arena, counter->name, type) : counter;
    Stmt *search = build_stmt(arena, STMT_LOOP);
    search->as.loop = loop->stmt->as.loop;
    search->as.loop.counter = own;
    search->as.loop.body = REWRITE_BLOCK(
        arena,
        build_assign(arena, end, build_offset(arena, build_variable(arena, own), loop->step)),
        build_assign(arena, length, build_offset(arena, length, loop->step)));
    VECTOR_PUSH(arena, items, directives_share(loop->unit, search));
    const Symbol *begin = declare(arena, items, counter, "begin", type,
                                  build_convert(arena, type, build_difference(arena, end, length)));
    return counted_part(loop, build_variable(arena, begin), end);
}

static Stmt *thread_block(const Partition *partition, const Counted *shared)
{
    Arena *arena = partition->arena;
    StmtList items = {0};
    SymbolList owns = {0};
    for (int i = 0; i < partition->renamed.count; i++) {
        const Symbol *symbol = partition->renamed.items[i];
        VECTOR_PUSH(arena, &owns, declare(arena, &items, symbol, "own", symbol->type, NULL));
    }
    Swap swap = {shared->stmt, find_range(shared, &items)};
    VECTOR_PUSH(arena, &items, stmt_map(arena, partition->nest.stmt, swap_loop, &swap));
    for (int i = owns.count; i < items.count; i++)
        for (int k = 0; k < owns.count; k++)
            items.items[i] =
                stmt_rename(arena, items.items[i], partition->renamed.items[k], owns.items[k]);
    if (!partition->sharing.starts_threads && partition->sharing.waits)
        VECTOR_PUSH(arena, &items, directives_barrier(partition->unit));
    Stmt *block = build_scope(arena, items.items, items.count);
    block->is_directed = true;
    return block;
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    (void)args;
    Arena *arena = site->unit->arena;
    const Stmt *loop = directives_loop(site->stmt);
    Partition partition = {.context = context,
                           .unit = site->unit,
                           .arena = arena,
                           .sharing = directives_read(site->unit, site->stmt)};
    if (partition.sharing.refusal)
        return (Verdict){.refusal = partition.sharing.refusal};
    const Site trial = rewrite_trial(site, directives_strip(arena, loop));
    partition.effects = effects_of_stmt(site->unit, trial.stmt);
    const Refusal *refusal = check_surroundings(&partition, site, loop);
    if (refusal)
        return (Verdict){.refusal = refusal};
    partition.nest = directives_opened(&trial, false);
    partition.serial = directives_opened(&trial, true);
    const Counted whole = counted_loop(context, &partition.serial, COUNTED_ONLY);
    if (whole.refusal)
        return (Verdict){.refusal = whole.refusal};
    stmt_walk(trial.stmt, add_counter, &partition);
    for (int i = 0; i < partition.effects.writes.count; i++)
        if (can_rename(&partition, partition.effects.writes.items[i]))
            VECTOR_PUSH(arena, &partition.renamed, partition.effects.writes.items[i]);
    const Counted shared = loop_to_share(&partition, &whole);
    refusal = check_variables(&partition, &shared);
    if (refusal)
        return (Verdict){.refusal = refusal};
    Stmt *block = thread_block(&partition, &shared);
    const char *privates = kept_privates(&partition);
    const char *clauses =
        privates ? arena_printf(arena, " private(%s)%s", privates, partition.sharing.for_team)
                 : partition.sharing.for_team;
    const Stmt *result =
        partition.sharing.starts_threads
            ? directives_parallel(site->unit, clauses, kept_uses(&partition), block)
            : build_sequence(arena, (const Stmt *[]){block}, 1);
    return pass_accept(site, result, "gave each thread a range of %s", shared.counter->name);
}

const Pass pass_partition = {
    .name = "partition",
    .summary = "give each OpenMP thread its range of a loop, as a nest that passes can rewrite",
    .reach = REACH_DIRECTIVE,
    .before = "#pragma omp parallel for\nfor (int i = 0; i < n; i++)\n    f(i);",
    .after = "#pragma omp parallel\n{\n    int i_end = 0, i_length = 0;\n"
             "    #pragma omp for schedule(static) nowait\n    for (int i = 0; i < n; i++) {\n"
             "        i_end = i + 1;\n        i_length++;\n    }\n"
             "    for (int i = i_end - i_length; i < i_end; i++)\n        f(i);\n}",
    .propose = propose,
};
