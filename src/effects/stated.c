/* Holds each stated fact against the text. Only what is plain to see counts as a contradiction,
 * since a fact is for what whet cannot work out. The oracle is not asked, as it asks here. */
#include "effects/stated.h"

#include "effects/barrier.h"
#include "effects/effects.h"
#include "effects/library.h"
#include "effects/place.h"
#include "il/facts.h"
#include "il/program.h"

#include <inttypes.h>
#include <string.h>

/* The search of a routine and its callees for something that a pure routine would not do. */
typedef struct {
    Arena *arena;
    GHashTable *seen; /* routines */
    Body body;
    bool is_outermost;
    const char *found;
} Impurity;

static void note(Impurity *search, Span span, const char *what, const char *name)
{
    if (!search->found && span.source)
        search->found = arena_printf(search->arena, "%s '%s' at %s:%d", what, name,
                                     span.source->path, span_line(span));
}

static void note_write(Impurity *search, const Expr *target)
{
    const Symbol *root = expr_root(target);
    if (!root || root == search->body.routine->result)
        return;
    const bool is_argument =
        search->is_outermost && root->kind == SYMBOL_PARAMETER &&
        (root->is_seen_after || place_of(search->body.unit, target).root == ROOT_TARGET);
    if (root->kind == SYMBOL_GLOBAL || is_argument)
        note(search, target->span, "writes", root->name);
}

static void search_callee(Impurity *search, const Unit *unit, const Expr *call, bool is_outermost);

static bool search_expr(const Expr *expr, void *context)
{
    Impurity *search = context;
    if (expr->kind == EXPR_ASSIGN || (expr->kind == EXPR_UNARY && operator_steps(expr->as.op)))
        note_write(search, expr->operands.items[0]);
    if (expr->kind != EXPR_CALL)
        return true;
    if (library_is_named(expr, LIBRARY_RANDOM) && barrier_library_action(search->body.unit, expr))
        note(search, expr->span, "calls", expr_variable(expr->operands.items[0])->name);
    search_callee(search, search->body.unit, expr, false);
    return !search->found;
}

static bool search_stmt(const Stmt *stmt, void *context)
{
    if (stmt->kind == STMT_ASSIGN)
        note_write(context, stmt->as.assign.target);
    return true;
}

/* Output under a condition may be a report of an error that never happens. */
static void search_output(Impurity *search, const Stmt *body)
{
    for (int i = 0; i < stmt_child_count(body); i++) {
        const Stmt *stmt = stmt_child(body, i);
        const Expr *call = stmt->kind == STMT_EVALUATE ? expr_strip(stmt_expr(stmt, 0)) : NULL;
        if (call && call->kind == EXPR_CALL && library_is_named(call, LIBRARY_STREAM))
            note(search, call->span, "calls", expr_variable(call->operands.items[0])->name);
    }
}

static void search_callee(Impurity *search, const Unit *unit, const Expr *call, bool is_outermost)
{
    const Symbol *callee = expr_variable(call->operands.items[0]);
    const BodyList bodies =
        callee && callee->kind == SYMBOL_ROUTINE ? program_bodies(unit, callee) : (BodyList){0};
    for (int i = 0; i < bodies.count && !search->found; i++) {
        const Stmt *body = bodies.items[i].routine->body;
        if (!g_hash_table_add(search->seen, (void *)body))
            continue;
        Impurity inner = {search->arena, search->seen, bodies.items[i], is_outermost, NULL};
        stmt_walk(body, search_stmt, &inner);
        stmt_walk_exprs(body, search_expr, &inner);
        if (is_outermost)
            search_output(&inner, body);
        search->found = inner.found;
    }
}

static const char *contradict_pure(const Unit *unit, const Expr *call, const char *name)
{
    const char *uses = library_argument_uses(call);
    Impurity search = {.arena = unit->arena,
                       .seen = arena_pointer_table(unit->arena),
                       .found = barrier_library_action(unit, call)};
    if (uses && strpbrk(uses, "wW") && expr_variable(call->operands.items[0])->is_library)
        search.found = "writes through an argument";
    search_callee(&search, unit, call, true);
    return search.found ? arena_printf(unit->arena, "'%s' %s", name, search.found) : NULL;
}

bool stated_pure(const Unit *unit, const Expr *call)
{
    const Symbol *callee = expr_variable(call->operands.items[0]);
    Fact *fact = callee ? facts_find(unit, FACT_PURE, call->span, callee->name, NULL) : NULL;
    if (fact && !facts_is_judged(fact, callee->name))
        facts_judge(fact, callee->name, contradict_pure(unit, call, callee->name));
    return fact && facts_rely_on(fact, callee->name);
}

/* The search of a file for the calls of one routine. */
typedef struct {
    const Symbol *routine;
    Arena *arena;
    ExprList calls;
} Callers;

static bool add_call(const Expr *expr, void *context)
{
    Callers *callers = context;
    if (expr->kind == EXPR_CALL && expr_variable(expr->operands.items[0]) == callers->routine)
        VECTOR_PUSH(callers->arena, &callers->calls, expr);
    return true;
}

static ExprList calls_of(const Site *site)
{
    const Unit *unit = site->unit->as_read ? site->unit->as_read : site->unit;
    Callers callers = {site->routine->symbol, site->unit->arena, {0}};
    for (int i = 0; i < unit->routines.count; i++)
        stmt_walk_exprs(unit->routines.items[i].body, add_call, &callers);
    return callers.calls;
}

/* An array that is passed by reference stays the caller's, whatever becomes of its elements. */
static bool stays_as_passed(const Site *site, const Symbol *parameter)
{
    if (!site->unit->rules.arguments_by_reference)
        return place_is_fixed_parameter(site->unit, parameter);
    const Effects effects = effects_of_stmt(site->unit, site->routine->body);
    return !type_is_arithmetic(parameter->type) || !symbol_list_has(&effects.writes, parameter);
}

/* What the call passes for a parameter that keeps its value; else NULL. */
static const Expr *argument_for(const Site *site, const Expr *call, const Expr *variable)
{
    const SymbolList *parameters = &site->routine->parameters;
    const Symbol *symbol = expr_variable(variable);
    for (int i = 0; i < parameters->count && i + 1 < call->operands.count; i++)
        if (parameters->items[i] == symbol && stays_as_passed(site, symbol))
            return call->operands.items[i + 1];
    return NULL;
}

/* A call may never reach the code that a fact is about, but the fact covers the whole routine. */
const char *stated_overlap(const Site *site, const Expr *one, const Expr *other)
{
    const ExprList calls = calls_of(site);
    for (int i = 0; i < calls.count; i++) {
        const Expr *call = calls.items[i];
        const Expr *a = argument_for(site, call, one), *b = argument_for(site, call, other);
        if (a && b && expr_root(a) && expr_equal(a, b))
            return arena_printf(site->unit->arena, "the call on line %d passes '%s' for both",
                                span_line(call->span), expr_describe(site->unit->arena, a));
    }
    return NULL;
}

bool stated_disjoint(const Site *site, const Expr *one, const char *name, const Expr *other,
                     const char *other_name)
{
    Fact *fact = facts_find(site->unit, FACT_DISJOINT, site->stmt->span, name, other_name);
    if (!fact)
        return false;
    const char *subject =
        arena_printf(site->unit->arena, "%s %s %s", site->routine->symbol->name, name, other_name);
    if (!facts_is_judged(fact, subject))
        facts_judge(fact, subject, stated_overlap(site, one, other));
    return facts_rely_on(fact, subject);
}

static bool is_outside(const Fact *fact, const Expr *expr, int64_t *value)
{
    return expr && expr_current_value(expr, value) && (*value < fact->least || *value > fact->most);
}

static const char *contradict_range(const Site *site, const Fact *fact, const Expr *variable)
{
    Arena *arena = site->unit->arena;
    int64_t value = 0;
    if (is_outside(fact, variable, &value))
        return arena_printf(arena, "'%s' is %" PRId64, fact->names.items[0], value);
    const ExprList calls = calls_of(site);
    for (int i = 0; i < calls.count; i++)
        if (is_outside(fact, argument_for(site, calls.items[i], variable), &value))
            return arena_printf(arena, "the call on line %d passes %" PRId64,
                                span_line(calls.items[i]->span), value);
    return NULL;
}

bool stated_range(const Site *site, const Expr *value, int64_t *least, int64_t *most)
{
    Fact *fact = facts_find(site->unit, FACT_RANGE, site->stmt->span,
                            expr_describe(site->unit->arena, value), NULL);
    if (!fact)
        return false;
    const char *subject = site->routine->symbol->name;
    if (!facts_is_judged(fact, subject))
        facts_judge(fact, subject, contradict_range(site, fact, value));
    *least = fact->least;
    *most = fact->most;
    return facts_rely_on(fact, subject);
}
