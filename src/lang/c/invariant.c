/* Whether an expression is invariant in some code. */
#include "lang/c/invariant.h"

#include "effects/place.h"
#include "il/build.h"

#include <string.h>

static bool writes_operand(const Expr *expr)
{
    return expr->kind == EXPR_ASSIGN || (expr->kind == EXPR_UNARY && operator_steps(expr->as.op));
}

static bool may_do_anything(const Expr *expr)
{
    const Symbol *callee = expr->kind == EXPR_CALL ? expr_variable(expr->operands.items[0]) : NULL;
    return (expr->kind == EXPR_OPAQUE && !expr->as.opaque.is_pure) ||
           (expr->kind == EXPR_CALL && (!callee || callee->purity != PURITY_PURE));
}

static bool find_effect(const Expr *expr, void *found)
{
    *(bool *)found |= writes_operand(expr) || may_do_anything(expr) || expr->type->is_volatile;
    return true;
}

bool invariant_is_pure(const Expr *expr)
{
    bool has_effect = false;
    expr_walk(expr, find_effect, &has_effect);
    return !has_effect;
}

/* One variable or piece of memory that the expression reads. */
typedef struct {
    const Unit *unit;
    const Expr *input;
    const Symbol *variable; /* NULL for memory */
    bool is_clobbered;
} Watch;

static bool has_one_name(const Symbol *symbol)
{
    return symbol && !symbol->is_exposed;
}

/* A store into a container or an array is taken to leave the object itself in place. */
static void note_write(Watch *watch, const Expr *target)
{
    const Unit *unit = watch->unit;
    watch->is_clobbered |=
        (watch->variable && expr_variable(target) == watch->variable &&
         !watch->variable->is_indirect) ||
        (type_is_scalar(watch->input->type) &&
         places_overlap(unit, place_of(unit, target), place_of(unit, watch->input)));
}

static bool watch_expr(const Expr *expr, void *context)
{
    Watch *watch = context;
    const Symbol *read = watch->variable;
    if (writes_operand(expr))
        note_write(watch, expr->operands.items[0]);
    if (expr->kind == EXPR_UNARY && expr->as.op == OP_ADDRESS && read && read->is_generated)
        watch->is_clobbered |= expr_variable(expr->operands.items[0]) == read;
    if (may_do_anything(expr))
        watch->is_clobbered |= !has_one_name(read) || read->kind == SYMBOL_GLOBAL ||
                               (expr->kind == EXPR_OPAQUE && expr_mentions(expr, read));
    return true;
}

static void note_same_name(Watch *watch, const Symbol *declared)
{
    const Symbol *read = watch->variable;
    watch->is_clobbered |= read && read != declared && !read->is_generated &&
                           !declared->is_generated && strcmp(read->name, declared->name) == 0;
}

static bool watch_stmt(const Stmt *stmt, void *context)
{
    Watch *watch = context;
    if (stmt->kind == STMT_ASSIGN)
        note_write(watch, stmt->as.assign.target);
    if (stmt->kind == STMT_DECLARE)
        note_same_name(watch, stmt->as.declare.symbol);
    if (stmt->kind == STMT_LOOP) {
        note_write(watch, build_variable(watch->unit->arena, stmt->as.loop.counter));
        note_same_name(watch, stmt->as.loop.counter);
    }
    watch->is_clobbered |= stmt->kind == STMT_OPAQUE && !stmt->as.opaque.is_inert;
    return !watch->is_clobbered;
}

static bool inputs_are_unchanged(const Unit *unit, const Expr *expr, const Stmt *code,
                                 bool reads_itself)
{
    expr = expr_strip(expr);
    for (int i = 0; i < expr->operands.count; i++)
        if (!inputs_are_unchanged(unit, expr->operands.items[i], code, true))
            return false;
    bool is_load = expr->kind == EXPR_ELEMENT || expr->kind == EXPR_MEMBER ||
                   (expr->kind == EXPR_UNARY && expr->as.op == OP_DEREFERENCE);
    const Symbol *variable = expr_variable(expr);
    bool is_fixed =
        variable && (variable->kind == SYMBOL_CONSTANT || variable->kind == SYMBOL_ROUTINE);
    if (is_fixed || (!variable && !(is_load && reads_itself)))
        return true;
    Watch watch = {unit, reads_itself ? expr : &(Expr){.type = &type_void}, variable, false};
    stmt_walk(code, watch_stmt, &watch);
    stmt_walk_exprs(code, watch_expr, &watch);
    return !watch.is_clobbered;
}

bool invariant_value(const Unit *unit, const Expr *expr, const Stmt *code)
{
    return invariant_is_pure(expr) && inputs_are_unchanged(unit, expr, code, true);
}

bool invariant_place(const Unit *unit, const Expr *place, const Stmt *code)
{
    return invariant_is_pure(place) && inputs_are_unchanged(unit, place, code, false);
}
