/* Sees through calls of anonymous functions, and of the user's functions that are a list of
 * assignments. Both have no effects, so an argument may be evaluated wherever it is used. */
#include "matlab/vectorizer/lanes.h"

#include "matlab/analysis/callees.h"

#include <string.h>

enum { DEEPEST_CALL = 4, MOST_NODES = 300, MOST_SPELLED_OUT = 24 };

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

/* The function that a call is sure to reach; else its routine is NULL. In a class a method may be
 * meant, and unseen code may have made a variable of this name. */
static Body find_function(Lanes *lanes, const Expr *call)
{
    const Body body = callees_find(lanes->checks.site, lanes->unit, form_callee(call));
    const Routine *routine = body.routine;
    if (!routine || !routine->result || ((const Workspace *)routine->details)->is_shared ||
        (body.unit != lanes->unit && !is_sure_file(lanes, form_callee(call), body.unit)) ||
        lanes->checks.known.is_open || strstr(span_text(lanes->arena, routine->span), "arguments"))
        return (Body){0};
    return body;
}

static Callee callee_in(Lanes *lanes, Body body, int depth)
{
    return (Callee){lanes, .other_file = body.unit == lanes->unit ? NULL : body.unit->details,
                    .has_own_workspace = true, .depth = depth};
}

static const Expr *open_function(Lanes *lanes, const Expr *call, int depth)
{
    const Body body = find_function(lanes, call);
    const Unit *unit = body.unit;
    const Routine *routine = body.routine;
    if (!routine)
        return NULL;
    Callee callee = callee_in(lanes, body, depth);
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

/* A function with branches or several results is spelled out before the statement that calls it,
 * with new variables. The survey refuses any of them that is read before it is assigned. */

static const Expr *new_variable(Callee *callee, const char *name)
{
    Lanes *lanes = callee->lanes;
    const Expr *variable = checks_fresh(&lanes->checks, name);
    VECTOR_PUSH(lanes->arena, &lanes->changes.written, variable->as.symbol);
    VECTOR_PUSH(lanes->arena, &callee->names, (Bound){name, variable, false});
    return variable;
}

static bool check_statement(const Stmt *stmt, void *is_plain)
{
    const Expr *target = stmt->kind == STMT_ASSIGN ? stmt->as.assign.target : NULL;
    *(bool *)is_plain &=
        target ? target->kind == EXPR_VARIABLE || form_of(target) == FORM_MATRIX
               : stmt->kind == STMT_BLOCK || stmt->kind == STMT_IF || stmt->kind == STMT_WHILE;
    return true;
}

/* The comments of the function stay with it. */
static const Stmt *without_place(const Stmt *stmt, void *arena)
{
    Stmt *copy = stmt_copy(arena, stmt);
    copy->span = NOWHERE;
    copy->text = TEXT_GENERATED;
    const Stmt *result = copy;
    for (int i = 0; i < stmt_child_count(stmt); i++)
        result = stmt_with_child(arena, result, i, without_place(stmt_child(stmt, i), arena));
    return result;
}

/* Appends the function's statements, and returns its results; none if it cannot. */
static ExprList spell_out(Lanes *lanes, const Expr *call, StmtList *steps)
{
    Arena *arena = lanes->arena;
    const Body body = find_function(lanes, call);
    const Workspace *workspace = body.routine ? body.routine->details : NULL;
    bool is_plain = workspace && !workspace->has_flexible_head && !code_has_loose_end(call) &&
                    body.routine->parameters.count == call->operands.count - 1;
    if (is_plain)
        stmt_walk(workspace->as_read, check_statement, &is_plain);
    if (!is_plain || lanes->spelled_out++ >= MOST_SPELLED_OUT)
        return (ExprList){0};
    Callee callee = callee_in(lanes, body, 0);
    SymbolList own = changes_of_stmt(body.unit, workspace->as_read).written;
    for (int i = 0; i < workspace->results.count; i++)
        symbol_list_add(arena, &own, workspace->results.items[i]);
    for (int i = 0; i < own.count; i++)
        new_variable(&callee, own.items[i]->name);
    for (int i = 1; i < call->operands.count; i++) {
        const char *name = body.routine->parameters.items[i - 1]->name;
        const Expr *argument = call->operands.items[i], *copy = look_up(&callee, name);
        if (!copy && checks_is_place(argument)) {
            VECTOR_PUSH(arena, &callee.names, (Bound){name, argument, false});
            continue;
        }
        const Stmt *step = build_assign(arena, copy ? copy : new_variable(&callee, name), argument);
        VECTOR_PUSH(arena, steps, step);
    }
    const StmtList items = stmt_items(arena, stmt_unwrap(workspace->as_read));
    for (int i = 0; i < items.count; i++) {
        const Stmt *step =
            without_place(stmt_map_exprs(arena, items.items[i], substitute, &callee), arena);
        VECTOR_PUSH(arena, steps, step);
    }
    ExprList results = {0};
    for (int i = 0; i < workspace->results.count && !callee.has_failed; i++)
        VECTOR_PUSH(arena, &results, look_up(&callee, workspace->results.items[i]->name));
    return results;
}

typedef struct {
    Lanes *lanes;
    StmtList steps;
    bool is_done, has_failed;
} Hoisting;

/* Nothing that may be skipped is taken out. */
static const Expr *hoist_call(const Expr *expr, void *context)
{
    Hoisting *hoisting = context;
    const Infix *infix = infix_of(expr);
    if (hoisting->is_done || form_of(expr) == FORM_LAMBDA ||
        (infix && infix->binding <= BIND_EACH_AND))
        return expr;
    if (expr->kind != EXPR_CALL || !form_callee(expr) || builtin_of(hoisting->lanes->unit, expr))
        return NULL;
    const ExprList results = spell_out(hoisting->lanes, expr, &hoisting->steps);
    hoisting->is_done = true;
    hoisting->has_failed = results.count == 0;
    return hoisting->has_failed ? expr : results.items[0];
}

static bool find_draw(const Expr *expr, void *context)
{
    Hoisting *hoisting = context;
    const Builtin *builtin = builtin_of(hoisting->lanes->unit, expr);
    hoisting->has_failed |= builtin && builtin->kind == BUILTIN_RANDOM;
    return true;
}

/* The subscripts of all targets are evaluated before the first is assigned. */
static StmtList open_several(Lanes *lanes, const Stmt *stmt)
{
    const ExprList *rows = &stmt->as.assign.target->operands;
    const Expr *call = expr_strip(stmt->as.assign.value);
    StmtList steps = {0};
    if (rows->count != 1 || call->kind != EXPR_CALL || !form_callee(call))
        return steps;
    const ExprList *targets = &rows->items[0]->operands, results = spell_out(lanes, call, &steps);
    Changes earlier = {0};
    for (int i = 0; i < targets->count; i++) {
        const Expr *target = targets->items[i];
        if (i >= results.count || changes_reach(&earlier, target))
            return (StmtList){0};
        if (!changes_root(target))
            continue;
        VECTOR_PUSH(lanes->arena, &earlier.written, changes_root(target));
        VECTOR_PUSH(lanes->arena, &steps, build_assign(lanes->arena, target, results.items[i]));
    }
    return results.count > 0 ? steps : (StmtList){0};
}

StmtList lanes_spell_out(Lanes *lanes, const Stmt *stmt)
{
    if (stmt->kind != STMT_ASSIGN)
        return (StmtList){0};
    if (form_of(stmt->as.assign.target) == FORM_MATRIX)
        return open_several(lanes, stmt);
    Hoisting hoisting = {.lanes = lanes};
    const Expr *value = expr_map(lanes->arena, lanes_see_through(lanes, stmt->as.assign.value),
                                 hoist_call, &hoisting);
    expr_walk(value, find_draw, &hoisting); /* which might have come before the function's */
    if (!hoisting.is_done || hoisting.has_failed)
        return (StmtList){0};
    Stmt *rest = stmt_copy(lanes->arena, stmt);
    rest->as.assign.value = value;
    VECTOR_PUSH(lanes->arena, &hoisting.steps, rest);
    return hoisting.steps;
}
