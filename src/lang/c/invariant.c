/* Whether an expression is invariant in some code. */
#include "lang/c/invariant.h"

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
    const Rules *rules;
    const Expr *input;
    const Symbol *variable; /* NULL for memory */
    bool is_clobbered;
} Watch;

static bool has_one_name(const Symbol *symbol)
{
    return symbol && !symbol->is_exposed;
}

static void note_write(Watch *watch, const Symbol *written, const Type *type)
{
    const Symbol *read = watch->variable;
    const Type *own = watch->input->type;
    if (written && read && !written->is_indirect && !read->is_indirect)
        watch->is_clobbered |= written == read;
    else if (!has_one_name(written) && !has_one_name(read) && type_is_scalar(own))
        watch->is_clobbered |=
            !watch->rules->strict_aliasing || !type_is_scalar(type) || type->size == 1 ||
            own->size == 1 ||
            (type->kind == own->kind && (type->size == own->size || own->kind == TYPE_POINTER)) ||
            type->kind == TYPE_COMPLEX || own->kind == TYPE_COMPLEX;
}

static bool watch_expr(const Expr *expr, void *context)
{
    Watch *watch = context;
    const Symbol *read = watch->variable;
    if (writes_operand(expr))
        note_write(watch, expr_variable(expr->operands.items[0]), expr->operands.items[0]->type);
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
        note_write(watch, expr_variable(stmt->as.assign.target), stmt->as.assign.target->type);
    if (stmt->kind == STMT_DECLARE)
        note_same_name(watch, stmt->as.declare.symbol);
    if (stmt->kind == STMT_LOOP) {
        note_write(watch, stmt->as.loop.counter, stmt->as.loop.counter->type);
        note_same_name(watch, stmt->as.loop.counter);
    }
    watch->is_clobbered |= stmt->kind == STMT_OPAQUE && !stmt->as.opaque.is_inert;
    return !watch->is_clobbered;
}

static bool inputs_are_unchanged(const Rules *rules, const Expr *expr, const Stmt *code,
                                 bool reads_itself)
{
    expr = expr_strip(expr);
    for (int i = 0; i < expr->operands.count; i++)
        if (!inputs_are_unchanged(rules, expr->operands.items[i], code, true))
            return false;
    bool is_load = expr->kind == EXPR_ELEMENT || expr->kind == EXPR_MEMBER ||
                   (expr->kind == EXPR_UNARY && expr->as.op == OP_DEREFERENCE);
    const Symbol *variable = expr_variable(expr);
    bool is_fixed =
        variable && (variable->kind == SYMBOL_CONSTANT || variable->kind == SYMBOL_ROUTINE);
    if (is_fixed || (!variable && !(is_load && reads_itself)))
        return true;
    Watch watch = {rules, reads_itself ? expr : &(Expr){.type = &type_void}, variable, false};
    stmt_walk(code, watch_stmt, &watch);
    stmt_walk_exprs(code, watch_expr, &watch);
    return !watch.is_clobbered;
}

bool invariant_value(const Rules *rules, const Expr *expr, const Stmt *code)
{
    return invariant_is_pure(expr) && inputs_are_unchanged(rules, expr, code, true);
}

bool invariant_place(const Rules *rules, const Expr *place, const Stmt *code)
{
    return invariant_is_pure(place) && inputs_are_unchanged(rules, place, code, false);
}
