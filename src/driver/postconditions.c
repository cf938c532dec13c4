/* What a rewrite must leave true of the code in and around it.
 *
 * A loop's mode claims that its iterations are independent. A rewrite inside the loop keeps the
 * meaning of one iteration, so it keeps the claim as long as it writes no new shared variable. A
 * rewrite of the loop keeps the claim only for a loop with the same counter and the same body. */
#include "driver/postconditions.h"

#include "driver/folding.h"
#include "driver/guards.h"
#include "effects/effects.h"

enum { MOST_STATEMENTS = 20000 };

typedef struct {
    Arena *arena;
    StmtList all; /* parents first, without fallbacks and probes */
} Listing;

static bool list_statement(const Stmt *stmt, void *context)
{
    Listing *listing = context;
    VECTOR_PUSH(listing->arena, &listing->all, stmt);
    if (stmt->kind == STMT_GUARD)
        stmt_walk(stmt->as.guard.fast, list_statement, listing);
    return stmt->kind != STMT_GUARD;
}

static StmtList list_statements(Arena *arena, const Stmt *stmt)
{
    Listing listing = {.arena = arena};
    stmt_walk(stmt, list_statement, &listing);
    return listing.all;
}

typedef struct {
    const Site *site;
    const Verdict *verdict;
    Arena *arena;
    StmtList before, after;
    bool moves_directives;
} Change;

static bool has(const StmtList *list, const Stmt *stmt)
{
    for (int i = 0; i < list->count; i++)
        if (list->items[i] == stmt)
            return true;
    return false;
}

static RunMode mode_of(const Stmt *stmt)
{
    return stmt->kind == STMT_LOOP ? stmt->as.loop.mode : RUN_SERIAL;
}

static bool has_mode(const StmtList *list, RunMode mode)
{
    for (int i = 0; i < list->count; i++)
        if (mode_of(list->items[i]) == mode)
            return true;
    return false;
}

static const char *mode_name(RunMode mode)
{
    return mode == RUN_SIMD ? "vectorized" : mode == RUN_THREADS ? "threaded" : "concurrent";
}

/* The loop of the list that has this counter, and this body. */
static const Stmt *find_loop(const StmtList *list, const Symbol *counter, const Stmt *body)
{
    for (int i = 0; i < list->count; i++) {
        const Stmt *stmt = list->items[i];
        if (stmt->kind == STMT_LOOP && stmt->as.loop.counter == counter &&
            stmt->as.loop.body == body)
            return stmt;
    }
    return NULL;
}

/* Whether a statement under a user's directive is still there unchanged, whatever is inside it. */
static bool keeps_directed(const StmtList *list, const Stmt *old)
{
    for (int i = 0; i < list->count; i++) {
        const Stmt *stmt = list->items[i];
        bool is_same =
            stmt->is_directed && stmt->kind == old->kind && stmt->span.begin == old->span.begin &&
            stmt_expr_count(stmt) == stmt_expr_count(old) && mode_of(stmt) == mode_of(old);
        for (int k = 0; is_same && k < stmt_expr_count(old); k++)
            is_same = stmt_expr(stmt, k) == stmt_expr(old, k);
        if (is_same)
            return true;
    }
    return false;
}

static const Refusal *check_kept(const Change *change, bool may_change_finished)
{
    for (int i = 0; i < change->before.count; i++) {
        const Stmt *old = change->before.items[i];
        if (old->is_directed && !change->moves_directives && !keeps_directed(&change->after, old))
            return refusal_new(change->arena, old->span, "directed",
                               "would change a statement that one of your directives applies to");
        if (old->is_finished && !may_change_finished && !has(&change->after, old))
            return refusal_new(change->arena, old->span, "finished",
                               "would change tuned code; aim the pass at it with line=");
        bool has_locals = mode_of(old) == RUN_CONCURRENT && old->as.loop.privates.count > 0;
        if (has_locals && old->text != TEXT_GENERATED && !has(&change->after, old))
            return refusal_new(change->arena, old->span, "stale-mode",
                               "would change a concurrent loop that has private variables");
    }
    return NULL;
}

static bool is_ordered(const Stmt *stmt)
{
    return stmt->kind == STMT_LOOP && stmt->as.loop.ordered > 0;
}

/* The waits fit the loops around them and the statements between them, so none of that may move. */
static const Refusal *check_waits(const Change *change)
{
    bool has_loop = false;
    for (int i = 0; i < change->before.count; i++) {
        const Stmt *old = change->before.items[i];
        has_loop |= is_ordered(old);
        if (is_ordered(old) ? !has(&change->after, old) : stmt_synchronizes(old) && !has_loop)
            return refusal_new(change->arena, change->site->stmt->span, "stale-mode",
                               "would rewrite a loop whose iterations wait for each other; apply "
                               "this pass first");
    }
    return NULL;
}

/* A mode that the old code did not have is the pass's own claim. Any other may be a mere copy. */
static const Refusal *check_carried_modes(const Change *change)
{
    for (int i = 0; i < change->after.count; i++) {
        const Stmt *stmt = change->after.items[i];
        RunMode mode = mode_of(stmt);
        if (mode != RUN_SERIAL && has_mode(&change->before, mode) &&
            !find_loop(&change->before, stmt->as.loop.counter, stmt->as.loop.body))
            return refusal_new(change->arena, change->site->stmt->span, "stale-mode",
                               "would rewrite the %s loop over '%s', whose iterations may then "
                               "depend on each other; apply this pass first",
                               mode_name(mode), stmt->as.loop.counter->name);
    }
    return NULL;
}

typedef struct {
    const Stmt *loop;
    const Expr *call;  /* whose expansion is being visited */
    const Expr *found; /* the call */
    const Symbol *symbol;
} Callees;

/* Fallbacks count too, as they do when a directive lists what is private. */
static bool counts_with(const Stmt *stmt, const Symbol *symbol)
{
    bool counts = stmt->kind == STMT_LOOP && stmt->as.loop.counter == symbol;
    for (int i = 0; i < stmt_child_count(stmt) && !counts; i++)
        counts = counts_with(stmt_child(stmt, i), symbol);
    return counts;
}

static bool is_copied(const Stmt *stmt, const Symbol *symbol)
{
    const Loop *loop = &stmt->as.loop;
    bool is_reduced = false;
    for (int i = 0; i < loop->reductions.count; i++)
        is_reduced |= loop->reductions.items[i].symbol == symbol;
    return is_reduced || symbol_list_has(&loop->privates, symbol) || counts_with(stmt, symbol);
}

static bool find_use_in_callee(const Expr *expr, void *context)
{
    Callees *callees = context;
    if (expr->kind == EXPR_VARIABLE && expr->as.symbol->kind == SYMBOL_GLOBAL &&
        !span_contains(callees->call->span, expr->span) &&
        is_copied(callees->loop, expr->as.symbol)) {
        callees->found = callees->call;
        callees->symbol = expr->as.symbol;
    }
    return true;
}

static bool find_call(const Expr *expr, void *context)
{
    Callees *callees = context;
    callees->call = expr;
    if (expr->kind == EXPR_MACRO && expr->span.source)
        expr_walk(expr->as.macro.as_read, find_use_in_callee, callees);
    return true;
}

/* A lane's or a thread's copy of a variable is known only to the loop's own text. A call that the
 * reader saw through would go on using the original. */
static const Refusal *check_callees(const Change *change)
{
    Callees callees = {0};
    for (int i = 0; i < change->after.count && !callees.found; i++) {
        callees.loop = change->after.items[i];
        if (mode_of(callees.loop) != RUN_SERIAL &&
            !has_mode(&change->before, mode_of(callees.loop)))
            stmt_walk_exprs(callees.loop->as.loop.body, find_call, &callees);
    }
    return callees.found ? refusal_new(change->arena, callees.found->span, "dependence",
                                       "this call would use the shared '%s', not the iteration's "
                                       "own; pass it as an argument",
                                       callees.symbol->name)
                         : NULL;
}

static bool is_own_to_iteration(const Stmt *loop, const Stmt *replacement, const Symbol *symbol)
{
    return symbol_list_has(&loop->as.loop.privates, symbol) ||
           stmt_declares(loop->as.loop.body, symbol) || stmt_declares(replacement, symbol);
}

/* A variable that the replacement would share among the loop's iterations, or NULL. The counter of
 * an inner loop is private only while it counts one. */
static const Symbol *newly_shared(const Change *change, const Stmt *loop)
{
    const Stmt *replacement = change->verdict->replacement;
    const Guard *needs = &change->verdict->needs;
    Effects before = effects_of_stmt(change->site->unit, change->site->stmt);
    Effects after = effects_of_stmt(change->site->unit, replacement);
    for (int i = 0; i < after.writes.count; i++) {
        const Symbol *symbol = after.writes.items[i];
        if (is_own_to_iteration(loop, replacement, symbol) ||
            symbol_list_has(&needs->buffers, symbol))
            continue;
        if (counts_with(change->site->stmt, symbol) != counts_with(replacement, symbol) ||
            !symbol_list_has(&before.writes, symbol))
            return symbol;
    }
    return NULL;
}

/* What the replacement would bring into a loop of this mode that is illegal there, or NULL. */
static const char *forbidden_content(const Change *change, RunMode mode)
{
    if (mode != RUN_THREADS && !guard_is_empty(&change->verdict->needs))
        return "a run-time check";
    for (RunMode inner = RUN_SIMD; inner <= RUN_CONCURRENT; inner++) {
        bool fits =
            inner == RUN_CONCURRENT ? mode != RUN_SIMD : inner == RUN_SIMD && mode == RUN_THREADS;
        if (!fits && has_mode(&change->after, inner) && !has_mode(&change->before, inner))
            return arena_printf(change->arena, "a %s loop", mode_name(inner));
    }
    return NULL;
}

static const Refusal *check_inside(const Change *change, const Stmt *loop)
{
    RunMode mode = mode_of(loop);
    const char *what = forbidden_content(change, mode);
    const Symbol *shared = what ? NULL : newly_shared(change, loop);
    if (shared)
        what = arena_printf(change->arena, "a write to the shared variable '%s'", shared->name);
    if (!what)
        return NULL;
    return refusal_new(change->arena, change->site->stmt->span, "inside-parallel",
                       "would put %s inside the %s loop over '%s'; apply this pass first", what,
                       mode_name(mode), loop->as.loop.counter->name);
}

const Refusal *postconditions_check(const Site *site, const Verdict *verdict,
                                    bool may_change_finished, bool moves_directives)
{
    Arena *arena = site->unit->arena;
    Change change = {site,
                     verdict,
                     arena,
                     list_statements(arena, site->stmt),
                     list_statements(arena, verdict->replacement),
                     moves_directives};
    if (change.after.count > MAX(MOST_STATEMENTS, change.before.count * 2))
        return refusal_new(arena, site->stmt->span, "too-large",
                           "would expand this statement into more than %d", MOST_STATEMENTS);
    const Refusal *refusal = check_kept(&change, may_change_finished || verdict->is_respelling);
    if (verdict->is_respelling)
        return refusal;
    if (!refusal)
        refusal = folding_check(site, verdict->replacement);
    if (!refusal)
        refusal = check_waits(&change);
    if (!refusal)
        refusal = check_carried_modes(&change);
    if (!refusal)
        refusal = check_callees(&change);
    bool starts_threads =
        has_mode(&change.after, RUN_THREADS) && !has_mode(&change.before, RUN_THREADS);
    for (int i = site->path.count - 2; !refusal && i >= 0; i--) {
        const Stmt *around = site->path.items[i];
        if (mode_of(around) != RUN_SERIAL)
            refusal = check_inside(&change, around);
        else if (around->is_directed && starts_threads)
            refusal = refusal_new(arena, site->stmt->span, "inside-parallel",
                                  "would start threads under your directive for line %d",
                                  span_line(around->span));
    }
    return refusal;
}
