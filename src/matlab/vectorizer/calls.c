/* Sees through calls of anonymous functions, and of the user's functions that are a list of
 * assignments. Both have no effects, so an argument may be evaluated wherever it is used. */
#include "matlab/vectorizer/lanes.h"

#include "matlab/analysis/callees.h"

#include <string.h>

enum { DEEPEST_CALL = 4, MOST_NODES = 300 };

typedef struct {
    const char *name;
    const Expr *value;
    bool is_used;
} Bound;

typedef struct {
    Lanes *lanes;
    VECTOR(Bound) names;          /* the later hide the earlier */
    const MatlabFile *other_file; /* NULL for the loop's own */
    bool has_own_workspace, has_failed;
    int depth;
} Callee;

static const Expr *see_through(Lanes *lanes, const Expr *expr, int depth);

static bool count_node(const Expr *expr, void *count)
{
    (void)expr;
    return ++*(int *)count <= MOST_NODES;
}

static void bind(Callee *callee, const char *name, const Expr *value)
{
    int nodes = 0;
    expr_walk(value, count_node, &nodes);
    if (nodes <= MOST_NODES)
        value = see_through(callee->lanes, value, callee->depth + 1);
    Changes changes =
        nodes > MOST_NODES ? (Changes){0} : changes_of_expr(callee->lanes->unit, value);
    callee->has_failed |= nodes > MOST_NODES || changes.call || changes.written.count > 0 ||
                          code_has_loose_end(value) || form_of(value) == FORM_COLON ||
                          g_str_has_prefix(name, "vararg");
    VECTOR_PUSH(callee->lanes->arena, &callee->names, (Bound){name, value, false});
}

static const Expr *look_up(Callee *callee, const char *name)
{
    for (int i = callee->names.count - 1; i >= 0; i--)
        if (g_str_equal(callee->names.items[i].name, name)) {
            callee->names.items[i].is_used = true;
            return callee->names.items[i].value;
        }
    return NULL;
}

/* Whether the name of a function in another file means that function in the loop's too. */
static bool means_the_same(const Unit *unit, const MatlabFile *other, const char *name)
{
    const MatlabFile *own = unit->details;
    if (!g_hash_table_contains(own->functions, name))
        return !g_hash_table_contains(other->functions, name);
    const char *path = g_hash_table_lookup(own->paths, name);
    return path && !unit_routine(unit, name) && !g_hash_table_contains(other->overloaded, name) &&
           g_strcmp0(path, g_hash_table_lookup(other->paths, name)) == 0;
}

static const Expr *substitute(const Expr *expr, void *context)
{
    Callee *callee = context;
    Lanes *lanes = callee->lanes;
    callee->has_failed |= form_of(expr) == FORM_LAMBDA;
    /* The reader takes a subscripted parameter of an anonymous function for a call. */
    const char *called = expr->kind == EXPR_CALL ? form_callee(expr) : NULL;
    if (called && look_up(callee, called)) {
        Expr *element = arena_copy(lanes->arena, expr, sizeof *expr);
        element->kind = EXPR_ELEMENT;
        return expr_map(lanes->arena, element, substitute, callee);
    }
    if (expr->kind != EXPR_VARIABLE)
        return NULL;
    const Expr *value = look_up(callee, expr->as.symbol->name);
    const Workspace *caller = lanes->checks.site->routine->details;
    if (!value && callee->has_own_workspace)
        callee->has_failed |= expr->as.symbol->kind != SYMBOL_ROUTINE ||
                              g_hash_table_contains(caller->variables, expr->as.symbol->name);
    if (!value && callee->other_file)
        callee->has_failed |=
            !means_the_same(lanes->unit, callee->other_file, expr->as.symbol->name);
    return value;
}

/* Binds the names in the parentheses that `head` has to the call's arguments. */
static void bind_arguments(Callee *callee, const char *head, const Expr *call)
{
    StringList names = {0};
    callee->has_failed |= !code_parameter_names(callee->lanes->arena, head, &names) ||
                          names.count == 0 || names.count != call->operands.count - 1;
    for (int i = 0; !callee->has_failed && i < names.count; i++)
        bind(callee, names.items[i], call->operands.items[i + 1]);
}

/* A value that is dropped could have been a call through a handle. */
static const Expr *result_of(const Callee *callee, const Expr *value)
{
    for (int i = 0; i < callee->names.count; i++)
        if (!callee->names.items[i].is_used)
            return NULL;
    return callee->has_failed ? NULL : value;
}

/* Whether no other function of that name can be meant, and the file has no other function. */
static bool is_sure_file(const Lanes *lanes, const char *name, const Unit *unit)
{
    const MatlabFile *own = lanes->unit->details;
    return !own->has_unknown_path && !own->has_classes &&
           !g_hash_table_contains(own->overloaded, name) && unit->routines.count == 1;
}

static const Expr *open_function(Lanes *lanes, const Expr *call, int depth)
{
    const Body body = callees_find(lanes->checks.site, lanes->unit, form_callee(call));
    const Unit *unit = body.unit;
    const Routine *routine = body.routine;
    /* In a class a method may be meant, and unseen code may have made a variable of this name. */
    if (!routine || (unit != lanes->unit && !is_sure_file(lanes, form_callee(call), unit)) ||
        !routine->result || ((const Workspace *)routine->details)->is_shared ||
        lanes->checks.known.is_open || strstr(unit->source->text, "classdef") ||
        strstr(span_text(lanes->arena, routine->span), "arguments"))
        return NULL;
    Callee callee = {lanes, .other_file = unit == lanes->unit ? NULL : unit->details,
                     .has_own_workspace = true, .depth = depth};
    bind_arguments(&callee, unit->source->text + routine->symbol->span.end, call);
    StmtList items = stmt_items(lanes->arena, stmt_unwrap(routine->body));
    for (int i = 0; i < items.count && !callee.has_failed; i++) {
        const Stmt *stmt = items.items[i];
        if (stmt->kind != STMT_ASSIGN || stmt->as.assign.op != OP_NONE ||
            stmt->as.assign.target->kind != EXPR_VARIABLE)
            return NULL;
        bind(&callee, stmt->as.assign.target->as.symbol->name,
             expr_map(lanes->arena, stmt->as.assign.value, substitute, &callee));
    }
    return result_of(&callee, look_up(&callee, routine->result->name));
}

/* What it captured must still have the same value. */
static const Expr *open_handle(Lanes *lanes, const Expr *call, int depth)
{
    const Site *site = lanes->checks.site;
    Span since = NOWHERE;
    const Stmt *made = summary_definition(site, call->operands.items[0]->as.symbol, &since);
    if (!made || form_of(made->as.assign.value) != FORM_LAMBDA)
        return NULL;
    const Expr *function = made->as.assign.value;
    Callee callee = {lanes, .depth = depth};
    bind_arguments(&callee, span_text(lanes->arena, function->span), call);
    const Expr *body = function->operands.items[0];
    const Expr *value = expr_map(lanes->arena, body, substitute, &callee);
    for (int i = 0; i < callee.names.count; i++)
        callee.names.items[i].value = build_integer(lanes->arena, 1);
    callee.has_failed |=
        summary_changes_reach(site, since, expr_map(lanes->arena, body, substitute, &callee));
    bind(&callee, "", value);
    value = result_of(&callee, look_up(&callee, ""));
    if (!value)
        lanes_refuse(lanes, call->span, "call",
                     "'%s' may have side effects, or has captured a variable that changed since",
                     lanes_describe(lanes, call));
    return value;
}

typedef struct {
    Lanes *lanes;
    int depth;
} Opening;

static const Expr *open_call(const Expr *expr, void *context)
{
    const Opening *opening = context;
    if (expr->kind == EXPR_CALL && form_callee(expr))
        return open_function(opening->lanes, expr, opening->depth);
    if (expr->kind == EXPR_ELEMENT && expr->operands.items[0]->kind == EXPR_VARIABLE)
        return open_handle(opening->lanes, expr, opening->depth);
    return form_of(expr) == FORM_LAMBDA ? expr : NULL;
}

static const Expr *see_through(Lanes *lanes, const Expr *expr, int depth)
{
    return depth == DEEPEST_CALL
               ? expr
               : expr_map(lanes->arena, expr, open_call, &(Opening){lanes, depth});
}

const Expr *lanes_see_through(Lanes *lanes, const Expr *expr)
{
    return see_through(lanes, expr, 0);
}
