/* What MATLAB code may change. */
#include "matlab/analysis/changes.h"

#include "matlab/analysis/builtins.h"

#include <string.h>

typedef struct {
    const Unit *unit;
    Changes changes;
} Search;

const Symbol *changes_root(const Expr *expr)
{
    Form form = form_of(expr);
    if (expr->kind == EXPR_ELEMENT || expr->kind == EXPR_MEMBER || expr->kind == EXPR_PAREN ||
        form == FORM_CONTENT || form == FORM_FIELD)
        return changes_root(expr->operands.items[0]);
    return expr_variable(expr);
}

static void add_target(Search *search, const Expr *target)
{
    const Symbol *root = changes_root(target);
    if (root)
        symbol_list_add(search->unit->arena, &search->changes.written, root);
    for (int i = 0; !root && i < target->operands.count; i++)
        add_target(search, target->operands.items[i]);
}

static void note(const Expr **first, const Expr *expr)
{
    *first = *first ? *first : expr;
}

/* @eval or 'eval', which some other function may call. */
static bool passes_evaluator(Arena *arena, const Expr *expr)
{
    static const char *const evaluators[] = {"eval", "evalc", "evalin", "assignin", NULL};
    bool is_handle = form_of(expr) == FORM_HANDLE && expr->span.source;
    if (!is_handle && (expr->kind != EXPR_LITERAL || !strchr("'\"", *expr->as.text)))
        return false;
    const char *text = is_handle ? span_text(arena, expr->span) : expr->as.text;
    g_autofree char *name = g_strndup(text + 1, strcspn(text + 1, "'\""));
    return g_strv_contains(evaluators, name);
}

static bool visit_expr(const Expr *expr, void *context)
{
    static const char *const openers[] = {"eval",   "evalc", "evalin",   "assignin", "run",
                                          "source", "input", "keyboard", "syms",     NULL};
    static const char *const clearers[] = {"clear", "clearvars", NULL};
    Search *search = context;
    if (expr->kind == EXPR_ASSIGN || (expr->kind == EXPR_UNARY && operator_steps(expr->as.op)))
        add_target(search, expr->operands.items[0]);
    const char *name = form_callee(expr);
    const Builtin *builtin = builtin_of(search->unit, expr);
    if (name && (!builtin || builtin->kind == BUILTIN_RANDOM))
        note(&search->changes.call, expr);
    if (name ? g_strv_contains(openers, name) : passes_evaluator(search->unit->arena, expr))
        note(&search->changes.opener, expr);
    if (name && g_strv_contains(clearers, name))
        note(&search->changes.clearer, expr);
    return true;
}

/* A name that stands alone as a statement may be a script, and `load` there makes variables. */
static bool opens_as_statement(const Unit *unit, const Expr *expr)
{
    static const char *const harmless[] = {"clear",   "clearvars", "clc",      "clf",    "close",
                                           "drawnow", "figure",    "tic",      "toc",    "pause",
                                           "grid",    "hold",      "colorbar", "format", NULL};
    const char *name = form_callee(expr);
    if (!name || g_strv_contains(harmless, name))
        return false;
    const Routine *own = unit_routine(unit, name);
    if (own && !((const Workspace *)own->details)->is_script)
        return false;
    return g_str_equal(name, "load") ||
           (expr->kind != EXPR_OPAQUE && builtin_argument_count(expr) == 0);
}

static bool visit_stmt(const Stmt *stmt, void *context)
{
    Search *search = context;
    if (stmt->kind == STMT_ASSIGN)
        add_target(search, stmt->as.assign.target);
    if (stmt->kind == STMT_LOOP || stmt->kind == STMT_DECLARE)
        symbol_list_add(search->unit->arena, &search->changes.written,
                        stmt->kind == STMT_LOOP ? stmt->as.loop.counter : stmt->as.declare.symbol);
    if (stmt->kind == STMT_JUMP && !search->changes.jump)
        search->changes.jump = stmt;
    bool is_bare =
        stmt->kind == STMT_EVALUATE || (stmt->kind == STMT_OPAQUE && !stmt_child_count(stmt));
    for (int i = 0; i < stmt_expr_count(stmt); i++) {
        expr_walk(stmt_expr(stmt, i), visit_expr, search);
        if (is_bare && opens_as_statement(search->unit, stmt_expr(stmt, i)))
            note(&search->changes.opener, stmt_expr(stmt, i));
    }
    return true;
}

Changes changes_of_stmt(const Unit *unit, const Stmt *stmt)
{
    Search search = {.unit = unit};
    stmt_walk(stmt, visit_stmt, &search);
    return search.changes;
}

Changes changes_of_header(const Unit *unit, const Stmt *stmt)
{
    Search search = {.unit = unit};
    visit_stmt(stmt, &search);
    return search.changes;
}

Changes changes_of_expr(const Unit *unit, const Expr *expr)
{
    Search search = {.unit = unit};
    expr_walk(expr, visit_expr, &search);
    return search.changes;
}

bool changes_reach(const Changes *changes, const Expr *expr)
{
    for (int i = 0; i < expr->operands.count; i++)
        if (changes_reach(changes, expr->operands.items[i]))
            return true;
    if (expr->kind != EXPR_VARIABLE)
        return false;
    const Symbol *symbol = expr->as.symbol;
    return changes->opener || changes->clearer || symbol_list_has(&changes->written, symbol) ||
           (changes->call && symbol->kind == SYMBOL_GLOBAL);
}
