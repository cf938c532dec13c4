/* Dead assignments and decided branches. */
#include "rewrite/dead_code.h"

#include "effects/liveness.h"
#include "il/constant.h"
#include "rewrite/rewrite.h"

/* Each round may uncover more, as long chains of assignments die from the end. */
enum { MOST_ROUNDS = 16 };

typedef struct {
    Arena *arena;
    ExprMapper *decide;
    void *context;
} Decider;

static bool is_truth(const Expr *expr)
{
    return expr->kind == EXPR_INTEGER && expr->type == &type_boolean;
}

/* An expression with the same truth. */
static const Expr *settle(const Decider *decider, const Expr *expr)
{
    Arena *arena = decider->arena;
    const Expr *decided = decider->decide ? decider->decide(expr, decider->context) : NULL;
    if (decided)
        return decided;
    const Expr *const *operands = expr->operands.items;
    if (expr->kind == EXPR_PAREN || (expr->kind == EXPR_UNARY && expr->as.op == OP_NOT)) {
        const Expr *inner = settle(decider, operands[0]);
        if (is_truth(inner))
            return build_boolean(arena, (inner->as.integer != 0) == (expr->kind == EXPR_PAREN));
        return expr_with_operands(arena, expr, &inner);
    }
    bool is_true = false;
    if (expr->kind != EXPR_BINARY || (expr->as.op != OP_AND && expr->as.op != OP_OR))
        return constant_truth(expr, &is_true) ? build_boolean(arena, is_true) : expr;
    const Expr *sides[] = {settle(decider, operands[0]), settle(decider, operands[1])};
    bool neutral = expr->as.op == OP_AND;
    if (is_truth(sides[0]))
        return (sides[0]->as.integer != 0) == neutral ? sides[1] : sides[0];
    if (is_truth(sides[1]) && (sides[1]->as.integer != 0) == neutral)
        return sides[0];
    return expr_with_operands(arena, expr, sides);
}

static const Expr *settle_choice(const Expr *expr, void *context)
{
    const Decider *decider = context;
    if (expr->kind != EXPR_CONDITIONAL || !type_is_arithmetic(expr->type))
        return NULL;
    const Expr *condition = settle(decider, expr->operands.items[0]);
    if (!is_truth(condition))
        return NULL;
    const Expr *taken = expr->operands.items[condition->as.integer ? 1 : 2];
    return build_convert(decider->arena, expr->type,
                         expr_map(decider->arena, taken, settle_choice, context));
}

static bool find_label(const Stmt *stmt, void *found)
{
    *(bool *)found |= stmt->kind == STMT_LABEL;
    return true;
}

static bool is_closed(const Stmt *stmt)
{
    return stmt->is_directed || stmt->kind == STMT_GUARD || stmt->kind == STMT_OPAQUE;
}

static const Stmt *settle_branch(const Stmt *stmt, void *context)
{
    const Decider *decider = context;
    Arena *arena = decider->arena;
    if (is_closed(stmt))
        return stmt;
    if (stmt->kind == STMT_ASSIGN || stmt->kind == STMT_DECLARE)
        return stmt_map_exprs(arena, stmt, settle_choice, context);
    if (stmt->kind != STMT_IF)
        return NULL;
    bool has_label = false;
    stmt_walk(stmt, find_label, &has_label);
    const Expr *condition = settle(decider, stmt->as.branch.condition);
    if (is_truth(condition) && !has_label) {
        const Stmt *taken =
            condition->as.integer ? stmt->as.branch.then : stmt->as.branch.otherwise;
        StmtList items = {0};
        if (taken)
            items = stmt_items(arena, stmt_map(arena, taken, settle_branch, context));
        return rewrite_block(arena, &items);
    }
    const Stmt *result = is_truth(condition) ? stmt : stmt_with_expr(arena, stmt, 0, condition);
    for (int i = 0, count = stmt_child_count(stmt); i < count; i++)
        result = stmt_with_child(arena, result, i,
                                 stmt_map(arena, stmt_child(stmt, i), settle_branch, context));
    return result;
}

const Stmt *dead_code_decide(Arena *arena, const Stmt *stmt, ExprMapper *decide, void *context)
{
    return stmt_map(arena, stmt, settle_branch, &(Decider){arena, decide, context});
}

static bool is_empty(Arena *arena, const Stmt *stmt)
{
    return !stmt || (!stmt->is_directed && stmt_items(arena, stmt).count == 0);
}

/* Copies of a loop's body declare the same symbol, each for itself. */
static bool is_unused_in_scope(const Site *declaration, const Symbol *symbol)
{
    Site scope = rewrite_trial(declaration, build_sequence(declaration->unit->arena, NULL, 0));
    while (scope.path.count > 1 &&
           !(scope.stmt->kind == STMT_BLOCK && scope.stmt->as.block.is_scope))
        scope = site_above(&scope, 1);
    return rewrite_is_confined(declaration, symbol) ||
           (!symbol->is_seen_after && !stmt_mentions(scope.stmt, symbol));
}

static bool is_dead(const Site *site, const SymbolList *only)
{
    const Stmt *stmt = site->stmt;
    const Symbol *symbol = rewrite_defined(stmt);
    if (!symbol || !type_is_scalar(symbol->type) || effects_escapes(symbol) ||
        (only && !symbol_list_has(only, symbol)) || !rewrite_is_simple(site->unit, stmt))
        return false;
    return !liveness_after(site, symbol) &&
           (stmt->kind == STMT_ASSIGN || is_unused_in_scope(site, symbol));
}

static bool does_nothing(const Site *site, const Stmt *stmt)
{
    const Unit *unit = site->unit;
    return stmt->kind == STMT_IF && is_empty(unit->arena, stmt->as.branch.then) &&
           is_empty(unit->arena, stmt->as.branch.otherwise) &&
           effects_expr_is_pure(unit, stmt->as.branch.condition);
}

static const Stmt *sweep(const Site *site, const SymbolList *only)
{
    Arena *arena = site->unit->arena;
    const Stmt *stmt = site->stmt;
    if (is_closed(stmt))
        return stmt;
    if (is_dead(site, only))
        return build_sequence(arena, NULL, 0);
    int count = stmt_child_count(stmt);
    for (int i = stmt->kind == STMT_WHILE ? count - 1 : 0; i < count; i++) {
        Site child = site_child(site, i);
        stmt = stmt_with_child(arena, stmt, i, sweep(&child, only));
    }
    return (stmt != site->stmt || !only) && does_nothing(site, stmt)
               ? build_sequence(arena, NULL, 0)
               : stmt;
}

static bool find_pragma(const Stmt *stmt, void *found)
{
    *(bool *)found |=
        stmt->is_directed || (stmt->kind == STMT_OPAQUE && stmt->as.opaque.bodies.count);
    return true;
}

const Stmt *dead_code_remove(const Site *site, const Stmt *replacement, const SymbolList *only)
{
    Arena *arena = site->unit->arena;
    /* A directive's clauses may read any of the user's variables. */
    bool has_directive = false;
    stmt_walk(site->routine->body, find_pragma, &has_directive);
    SymbolList generated = {0};
    for (int i = 0; only && i < only->count; i++)
        if (only->items[i]->is_generated)
            VECTOR_PUSH(arena, &generated, only->items[i]);
    const Stmt *result = only ? replacement : dead_code_decide(arena, replacement, NULL, NULL);
    if (has_directive)
        only = &generated;
    for (int round = 0; round < MOST_ROUNDS; round++) {
        Site trial = rewrite_trial(site, result);
        const Stmt *swept = sweep(&trial, only);
        if (swept == trial.stmt)
            break;
        result = swept;
    }
    return result;
}
