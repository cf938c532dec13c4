/* The IL verifier. */
#include "il/verify.h"

#include "base/diag.h"

#include <string.h>

typedef struct {
    const Unit *unit;
    Arena *scratch;
    GHashTable *labels;
    GHashTable *declared; /* by any statement of the routine */
    SymbolList visible;   /* innermost last */
    int scope_start;
    int loops, switches, opaques; /* around the current statement */
    Span where;
    const char *fault;
} Verifier;

G_GNUC_PRINTF(3, 4) static bool require(Verifier *verifier, bool holds, const char *format, ...)
{
    if (holds || verifier->fault)
        return holds;
    Arena *arena = verifier->unit->arena;
    va_list arguments;
    va_start(arguments, format);
    const char *fault = arena_vprintf(arena, format, arguments);
    va_end(arguments);
    verifier->fault = arena_printf(arena, "near line %d, %s", span_line(verifier->where), fault);
    return false;
}

static bool is_sound_symbol(Verifier *verifier, const Symbol *symbol)
{
    bool is_sound = symbol && symbol->name && symbol->type;
    require(verifier, is_sound, "a symbol is incomplete");
    return is_sound;
}

static void check_use(Verifier *verifier, const Symbol *symbol)
{
    if (!is_sound_symbol(verifier, symbol) || symbol_list_has(&verifier->visible, symbol))
        return;
    bool needs_declaration =
        (symbol->is_generated && symbol->kind != SYMBOL_ROUTINE && symbol->kind != SYMBOL_GLOBAL) ||
        (symbol->kind == SYMBOL_LOCAL && g_hash_table_contains(verifier->declared, symbol));
    require(verifier, !needs_declaration, "'%s' is used outside its scope", symbol->name);
}

static void declare(Verifier *verifier, const Symbol *symbol)
{
    if (!is_sound_symbol(verifier, symbol))
        return;
    int from = symbol->is_generated ? 0 : verifier->scope_start;
    for (int i = from; i < verifier->visible.count && symbol->kind != SYMBOL_GLOBAL; i++)
        require(verifier, symbol != verifier->visible.items[i], "'%s' is declared twice",
                symbol->name);
    VECTOR_PUSH(verifier->scratch, &verifier->visible, symbol);
}

static bool operand_count_fits(const Expr *expr)
{
    int count = expr->operands.count;
    switch (expr->kind) {
    case EXPR_INTEGER:
    case EXPR_LITERAL:
    case EXPR_VARIABLE:
    case EXPR_ABSENT:
        return count == 0;
    case EXPR_MEMBER:
    case EXPR_CONVERT:
    case EXPR_PAREN:
    case EXPR_MACRO:
        return count == 1;
    case EXPR_UNARY:
        return count == 1 && expr->as.op >= OP_NEGATE;
    case EXPR_BINARY:
        return count == 2 && expr->as.op != OP_NONE && expr->as.op < OP_NEGATE;
    case EXPR_ASSIGN:
        return count == 2;
    case EXPR_CONDITIONAL:
    case EXPR_RANGE:
        return count == 3;
    case EXPR_INTRINSIC:
        if (expr->as.intrinsic >= INTRINSIC_AWAIT)
            return (count > 0) == (expr->as.intrinsic == INTRINSIC_AWAIT);
        return count == (expr->as.intrinsic == INTRINSIC_DISJOINT ? 4 : 2);
    case EXPR_ELEMENT:
    case EXPR_CALL:
        return count >= 1;
    case EXPR_OPAQUE:
        return true;
    }
    return false;
}

static bool is_assignable(const Expr *target)
{
    target = expr_strip(target);
    if (target->kind == EXPR_VARIABLE)
        return target->as.symbol->kind != SYMBOL_CONSTANT;
    return target->kind != EXPR_INTEGER && target->kind != EXPR_LITERAL &&
           (target->kind != EXPR_BINARY || target->as.op == OP_COMMA);
}

static void check_expr(Verifier *verifier, const Expr *expr)
{
    require(verifier, expr && expr->type, "an expression or its type is missing");
    if (!expr || !expr->type ||
        !require(verifier, operand_count_fits(expr), "an expression has the wrong operands"))
        return;
    if (expr->kind == EXPR_VARIABLE) {
        /* A qualified name, such as ::n or this->n, cannot be hidden. */
        check_use(verifier, expr->as.symbol);
    }
    for (int i = 0; i < expr->operands.count; i++)
        check_expr(verifier, expr->operands.items[i]);
    bool writes =
        expr->kind == EXPR_ASSIGN || (expr->kind == EXPR_UNARY && operator_steps(expr->as.op));
    if (writes && !verifier->fault)
        require(verifier, is_assignable(expr->operands.items[0]), "a value is assigned to");
}

static void check_labels(Verifier *verifier, const StringList *labels)
{
    for (int i = 0; i < labels->count; i++)
        require(verifier, g_hash_table_contains(verifier->labels, labels->items[i]),
                "the label '%s' is missing", labels->items[i]);
}

static void check_jump(Verifier *verifier, const Jump *jump)
{
    int around = verifier->loops + verifier->opaques;
    if (jump->kind == JUMP_BREAK && verifier->unit->rules.switch_falls_through)
        around += verifier->switches;
    if (jump->kind == JUMP_BREAK || jump->kind == JUMP_CONTINUE)
        require(verifier, jump->levels < around, "a jump has no loop to leave");
    if (jump->kind == JUMP_GOTO)
        check_labels(verifier, &jump->labels);
}

static bool is_complete(const Stmt *stmt)
{
    const Loop *loop = &stmt->as.loop;
    switch (stmt->kind) {
    case STMT_ASSIGN:
        return stmt->as.assign.target && stmt->as.assign.value;
    case STMT_EVALUATE:
        return stmt->as.evaluate;
    case STMT_DECLARE:
        return stmt->as.declare.symbol;
    case STMT_LOOP:
        return loop->counter && loop->first && loop->limit && loop->step && loop->body &&
               (loop->compare == OP_NONE || operator_compares(loop->compare));
    case STMT_WHILE:
        return stmt->as.repeat.body;
    case STMT_IF:
        return stmt->as.branch.condition && stmt->as.branch.then;
    case STMT_SWITCH:
        return stmt->as.choice.selector && stmt->as.choice.body;
    case STMT_GUARD:
        return stmt->as.guard.fast && stmt->as.guard.fallback &&
               !stmt->as.guard.probe == !stmt->as.guard.flag;
    case STMT_BLOCK:
    case STMT_LABEL:
    case STMT_JUMP:
    case STMT_OPAQUE:
        return true;
    }
    return false;
}

static void check_clauses(Verifier *verifier, const Loop *loop)
{
    for (int i = 0; i < loop->privates.count; i++)
        check_use(verifier, loop->privates.items[i]);
    for (int i = 0; i < loop->reductions.count; i++)
        check_use(verifier, loop->reductions.items[i].symbol);
    if (loop->declares_counter)
        declare(verifier, loop->counter);
    else
        check_use(verifier, loop->counter);
}

static void check_own(Verifier *verifier, const Stmt *stmt)
{
    if (stmt->kind == STMT_DECLARE) {
        declare(verifier, stmt->as.declare.symbol);
    } else if (stmt->kind == STMT_LOOP) {
        check_clauses(verifier, &stmt->as.loop);
    } else if (stmt->kind == STMT_JUMP) {
        check_jump(verifier, &stmt->as.jump);
    } else if (stmt->kind == STMT_OPAQUE) {
        check_labels(verifier, &stmt->as.opaque.labels);
    } else if (stmt->kind == STMT_LABEL && !stmt->as.label.name) {
        require(verifier, verifier->switches + verifier->opaques > 0, "a case has no switch");
    } else if (stmt->kind == STMT_GUARD) {
        if (stmt->as.guard.flag)
            declare(verifier, stmt->as.guard.flag);
        for (int i = 0; i < stmt->as.guard.buffers.count; i++)
            declare(verifier, stmt->as.guard.buffers.items[i]);
    }
}

static void check_stmt(Verifier *verifier, const Stmt *stmt, bool is_scope);

static void check_inside(Verifier *verifier, const Stmt *stmt)
{
    bool has_start = stmt->kind == STMT_WHILE && stmt->as.repeat.start;
    if (has_start)
        check_stmt(verifier, stmt->as.repeat.start, false);
    for (int i = 0, count = stmt_expr_count(stmt); i < count; i++)
        check_expr(verifier, stmt_expr(stmt, i));
    if (stmt->kind == STMT_ASSIGN && !verifier->fault)
        require(verifier, is_assignable(stmt->as.assign.target), "a value is assigned to");
    int *around = stmt_is_loop(stmt)          ? &verifier->loops
                  : stmt->kind == STMT_SWITCH ? &verifier->switches
                  : stmt->kind == STMT_OPAQUE ? &verifier->opaques
                                              : &(int){0};
    ++*around;
    for (int i = has_start, count = stmt_child_count(stmt); i < count; i++)
        check_stmt(verifier, stmt_child(stmt, i),
                   stmt->kind != STMT_BLOCK && stmt->kind != STMT_OPAQUE);
    --*around;
}

static void check_stmt(Verifier *verifier, const Stmt *stmt, bool is_scope)
{
    if (stmt->span.source)
        verifier->where = stmt->span;
    if (verifier->fault || !require(verifier, is_complete(stmt), "a statement lacks a part"))
        return;
    is_scope |= stmt->kind == STMT_BLOCK ? stmt->as.block.is_scope
                                         : stmt->kind != STMT_DECLARE && stmt->kind != STMT_OPAQUE;
    int count = verifier->visible.count, start = verifier->scope_start;
    if (is_scope)
        verifier->scope_start = count;
    check_own(verifier, stmt);
    check_inside(verifier, stmt);
    if (is_scope) {
        verifier->visible.count = count;
        verifier->scope_start = start;
    }
}

static bool collect(const Stmt *stmt, void *context)
{
    Verifier *verifier = context;
    if (stmt->kind == STMT_LABEL && stmt->as.label.name)
        require(verifier, g_hash_table_add(verifier->labels, (void *)stmt->as.label.name),
                "the label '%s' is defined twice", stmt->as.label.name);
    if (stmt->kind == STMT_DECLARE)
        g_hash_table_add(verifier->declared, (void *)stmt->as.declare.symbol);
    if (stmt->kind == STMT_LOOP && stmt->as.loop.declares_counter)
        g_hash_table_add(verifier->declared, (void *)stmt->as.loop.counter);
    return true;
}

const char *verify_routine(const Unit *unit, const Routine *routine)
{
    Arena *scratch = arena_new();
    Verifier verifier = {.unit = unit,
                         .scratch = scratch,
                         .labels = arena_string_table(scratch),
                         .declared = arena_pointer_table(scratch),
                         .where = routine->span};
    stmt_walk(routine->body, collect, &verifier);
    for (int i = 0; i < routine->parameters.count; i++)
        VECTOR_PUSH(scratch, &verifier.visible, routine->parameters.items[i]);
    check_stmt(&verifier, routine->body, true);
    arena_free(scratch);
    return verifier.fault;
}

const char *verify_unit(const Unit *unit)
{
    for (int i = 0; i < unit->routines.count; i++) {
        const Routine *routine = &unit->routines.items[i];
        const char *fault =
            routine->body->text == TEXT_VERBATIM ? NULL : verify_routine(unit, routine);
        if (fault)
            return fault;
    }
    return NULL;
}
