/* A local pointer is the only way to its memory if it is set by an allocator alone, and its value
 * goes nowhere: it is followed, tested, freed, or lent to a routine that stores no pointer. This is
 * asked of the routine as it was read, so the variables that passes add may be copies of it. */
#include "effects/allocation.h"

#include "base/wordlist.h"
#include "effects/effects.h"

typedef struct {
    const Unit *unit;
    const Symbol *pointer;
    int allocations;
    bool escapes;
} Uses;

static bool calls_library(const Expr *expr, const char *names)
{
    const Symbol *callee = expr->kind == EXPR_CALL ? expr_variable(expr->operands.items[0]) : NULL;
    return callee && callee->is_library &&
           wordlist_has(names, callee->name + (g_str_has_prefix(callee->name, "std::") ? 5 : 0));
}

static const Expr *without_casts(const Expr *expr)
{
    expr = expr_strip(expr);
    return expr->kind == EXPR_CONVERT && expr->type->kind == TYPE_POINTER
               ? without_casts(expr->operands.items[0])
               : expr;
}

/* A pointer may also be stored as a number, or as bytes. */
static bool only_borrows(const Unit *unit, const Expr *call)
{
    const Behaviour does = call_effects(unit, call).does;
    bool borrows = !does.barrier && !does.reads_anything &&
                   (call->type->kind == TYPE_VOID || call->type->kind == TYPE_REAL);
    for (int i = 0; i < does.touches.count; i++)
        borrows &= !does.touches.items[i].is_write || does.touches.items[i].type->kind == TYPE_REAL;
    return borrows || calls_library(call, "free");
}

static void note_expr(Uses *uses, const Expr *expr, bool may_be_pointer);

/* Of a place that is accessed, or whose address may go where the pointer may. */
static void note_place(Uses *uses, const Expr *place, bool may_be_pointer)
{
    place = expr_strip(place);
    const bool is_access = place->kind == EXPR_ELEMENT || place->kind == EXPR_MEMBER ||
                           (place->kind == EXPR_UNARY && place->as.op == OP_DEREFERENCE);
    if (!is_access) {
        note_expr(uses, place, false);
        return;
    }
    if (place->operands.items[0]->type->kind == TYPE_POINTER)
        note_expr(uses, place->operands.items[0], may_be_pointer);
    else
        note_place(uses, place->operands.items[0], may_be_pointer);
    for (int i = 1; i < place->operands.count; i++)
        note_expr(uses, place->operands.items[i], false);
}

static bool is_test(const Expr *expr)
{
    return (expr->kind == EXPR_UNARY && expr->as.op == OP_NOT) ||
           (expr->kind == EXPR_BINARY &&
            (operator_compares(expr->as.op) || expr->as.op == OP_AND || expr->as.op == OP_OR));
}

/* `may_be_pointer`: the value of the expression goes nowhere. */
static void note_expr(Uses *uses, const Expr *expr, bool may_be_pointer)
{
    if (!expr_mentions(expr, uses->pointer))
        return;
    const Expr *bare = without_casts(expr), *const *operands = bare->operands.items;
    const bool is_operator = bare->kind == EXPR_UNARY || bare->kind == EXPR_BINARY;
    if (bare->kind == EXPR_VARIABLE) {
        uses->escapes |= !may_be_pointer;
    } else if (bare->kind == EXPR_ELEMENT || bare->kind == EXPR_MEMBER ||
               (is_operator && bare->as.op == OP_DEREFERENCE)) {
        /* An array decays, and in C++ a reference may bind to a record. */
        note_place(uses, bare, may_be_pointer || type_is_scalar(bare->type));
    } else if (is_operator && bare->as.op == OP_ADDRESS) {
        note_place(uses, operands[0], may_be_pointer);
    } else if (bare->kind == EXPR_OPAQUE) {
        uses->escapes |= !g_str_equal(bare->as.opaque.form, "a sizeof");
    } else if (bare->kind == EXPR_CALL) {
        const CallEffects effects = call_effects(uses->unit, bare);
        const bool borrows = only_borrows(uses->unit, bare);
        for (int i = 0; i < bare->operands.count; i++)
            if (call_takes_value(&effects, i) || borrows || calls_library(bare, "printf fprintf"))
                note_expr(uses, operands[i], borrows);
            else
                note_place(uses, operands[i], false);
    } else {
        const bool is_offset =
            is_operator && bare->as.op <= OP_SUBTRACT && bare->type->kind == TYPE_POINTER;
        for (int i = 0; i < bare->operands.count; i++)
            note_expr(uses, operands[i], is_test(bare) || (is_offset && may_be_pointer));
    }
}

static bool note_stmt(const Stmt *stmt, void *context)
{
    Uses *uses = context;
    const int count = stmt_expr_count(stmt);
    const Symbol *set = stmt->kind == STMT_DECLARE && count ? stmt->as.declare.symbol
                        : stmt->kind == STMT_ASSIGN         ? expr_variable(stmt->as.assign.target)
                        : stmt->kind == STMT_LOOP           ? stmt->as.loop.counter
                                                            : NULL;
    if (set == uses->pointer) {
        const bool allocates =
            stmt->kind != STMT_LOOP &&
            calls_library(without_casts(stmt_expr(stmt, count - 1)), "malloc calloc aligned_alloc");
        uses->allocations += allocates;
        uses->escapes |= !allocates;
    }
    for (int i = set == uses->pointer && stmt->kind == STMT_ASSIGN; i < count; i++) {
        uses->escapes |= (stmt->kind == STMT_OPAQUE ||
                          (set && set->is_indirect && stmt->kind == STMT_DECLARE)) &&
                         expr_mentions(stmt_expr(stmt, i), uses->pointer);
        note_expr(uses, stmt_expr(stmt, i), stmt->kind == STMT_IF);
    }
    return !uses->escapes;
}

static bool is_only_pointer(const Site *site, const Symbol *pointer)
{
    const Unit *unit = site->unit;
    if (pointer->kind != SYMBOL_LOCAL || pointer->is_generated || pointer->is_indirect ||
        pointer->is_exposed || pointer->type->kind != TYPE_POINTER || !unit->as_read)
        return false;
    Uses uses = {unit, .pointer = pointer};
    stmt_walk(unit->as_read->routines.items[site->routine - unit->routines.items].body, note_stmt,
              &uses);
    return uses.allocations > 0 && !uses.escapes;
}

bool allocation_is_apart(const Site *site, const Symbol *pointer, const Expr *other,
                         bool is_pointee)
{
    const Symbol *root = expr_root(other);
    return root && (!is_pointee || (!root->is_generated && expr_variable(other) != pointer)) &&
           is_only_pointer(site, pointer);
}
