/* What stands in the way of moving, copying or replacing code. */
#include "rewrite/rewrite.h"

#include "effects/barrier.h"
#include "effects/liveness.h"

#include <string.h>

bool rewrite_uses_local(const Stmt *stmt, const Expr *expr)
{
    for (int i = 0; i < expr->operands.count; i++)
        if (rewrite_uses_local(stmt, expr->operands.items[i]))
            return true;
    return expr->kind == EXPR_VARIABLE && stmt_declares(stmt, expr->as.symbol);
}

bool rewrite_address_is_fixed(const Unit *unit, const Effects *effects, const Expr *access)
{
    access = expr_strip(access);
    if (access->kind == EXPR_VARIABLE)
        return !effects->unknown_call && !effects->opaque;
    if (!rewrite_is_access(access))
        return false;
    for (int i = 1; i < access->operands.count; i++)
        if (access->operands.items[i]->type->kind != TYPE_INTEGER ||
            !effects_expr_is_pure(unit, access->operands.items[i]) ||
            !effects_leave_alone(unit, effects, access->operands.items[i]))
            return false;
    const Expr *whole = access->operands.items[0];
    if (whole->type->kind == TYPE_POINTER)
        return effects_expr_is_pure(unit, whole) && effects_leave_alone(unit, effects, whole);
    return whole->type->kind != TYPE_UNKNOWN && !whole->type->is_union &&
           rewrite_address_is_fixed(unit, effects, whole);
}

static void walk_certain(const Expr *expr, ExprVisitor *visit, void *context)
{
    if (!visit(expr, context) || expr->kind == EXPR_OPAQUE)
        return;
    bool branches = expr->kind == EXPR_CONDITIONAL ||
                    (expr->kind == EXPR_BINARY && (expr->as.op == OP_AND || expr->as.op == OP_OR));
    /* Programs count on MERGE to skip the value that it does not choose. */
    const Symbol *callee = expr->kind == EXPR_CALL ? expr_variable(expr->operands.items[0]) : NULL;
    const bool chooses = callee && expr->operands.count == 4 && callee->purity == PURITY_PURE &&
                         g_ascii_strcasecmp(callee->name, "merge") == 0;
    for (int i = chooses ? 3 : 0; i < (branches ? 1 : expr->operands.count); i++)
        walk_certain(expr->operands.items[i], visit, context);
}

void rewrite_walk_certain(const Stmt *stmt, ExprVisitor *visit, void *context)
{
    if (stmt->kind == STMT_BLOCK)
        for (int i = 0; i < stmt->as.block.items.count; i++)
            rewrite_walk_certain(stmt->as.block.items.items[i], visit, context);
    if (stmt->kind == STMT_ASSIGN || stmt->kind == STMT_EVALUATE || stmt->kind == STMT_DECLARE ||
        stmt->kind == STMT_IF || stmt->kind == STMT_SWITCH)
        for (int i = 0, count = stmt_expr_count(stmt); i < count; i++)
            walk_certain(stmt_expr(stmt, i), visit, context);
}

typedef struct {
    const Expr *wanted;
    bool is_found;
} Search;

static bool find_equal(const Expr *expr, void *context)
{
    Search *search = context;
    search->is_found |= expr_equal(expr, search->wanted);
    return !search->is_found;
}

bool rewrite_always_evaluates(const Stmt *stmt, const Expr *expr)
{
    Search search = {.wanted = expr};
    rewrite_walk_certain(stmt, find_equal, &search);
    if (search.is_found || stmt->kind == STMT_IF)
        return search.is_found ||
               (stmt->as.branch.otherwise && rewrite_always_evaluates(stmt->as.branch.then, expr) &&
                rewrite_always_evaluates(stmt->as.branch.otherwise, expr));
    return false;
}

typedef struct {
    const Unit *unit;
    const Symbol *symbol;
    bool may_be_lent; /* to a call that keeps no pointer to it */
    bool is_plain;
} Plainness;

static bool may_keep_pointer(const Expr *call, const Behaviour *does)
{
    bool may = does->barrier || does->reads_anything ||
               (call->type->kind != TYPE_VOID && !type_is_arithmetic(call->type));
    for (int i = 0; i < does->touches.count; i++)
        may |= does->touches.items[i].is_write && !type_is_arithmetic(does->touches.items[i].type);
    return may;
}

static bool check_plain_expr(const Expr *expr, void *context);

static void check_plain_call(Plainness *check, const Expr *call)
{
    const CallEffects effects = call_effects(check->unit, call);
    const bool may_lend = check->may_be_lent && !may_keep_pointer(call, &effects.does);
    const bool may_bind = check->unit->rules.arguments_by_reference || check->symbol->is_exposed;
    for (int i = 0; i < call->operands.count; i++) {
        const Expr *operand = call->operands.items[i];
        const bool is_address = operand->kind == EXPR_UNARY && operand->as.op == OP_ADDRESS;
        if (expr_variable(is_address ? operand->operands.items[0] : operand) != check->symbol)
            expr_walk(operand, check_plain_expr, check);
        else if (is_address || (may_bind && (!call_takes_value(&effects, i) ||
                                             (operand->type->rank && effects.does.touches.count))))
            check->is_plain &= may_lend;
    }
}

static bool check_plain_expr(const Expr *expr, void *context)
{
    Plainness *check = context;
    if (expr->kind == EXPR_CALL && expr_mentions(expr, check->symbol)) {
        check_plain_call(check, expr);
        return false;
    }
    bool binds =
        expr->kind == EXPR_OPAQUE || (expr->kind == EXPR_UNARY && expr->as.op == OP_ADDRESS);
    for (int i = 0; binds && i < expr->operands.count; i++)
        check->is_plain &= expr_variable(expr->operands.items[i]) != check->symbol;
    if (expr->kind == EXPR_OPAQUE && !expr->as.opaque.is_pure)
        check->is_plain &= !expr_mentions(expr, check->symbol);
    return check->is_plain;
}

static bool check_plain_stmt(const Stmt *stmt, void *context)
{
    Plainness *check = context;
    const Symbol *symbol = check->symbol;
    bool binds = stmt->kind == STMT_OPAQUE || stmt->is_directed || stmt->kind == STMT_GUARD ||
                 (stmt->kind == STMT_DECLARE && stmt->as.declare.symbol->is_indirect);
    if (binds && stmt_mentions(stmt, symbol))
        check->is_plain = false;
    if (stmt->kind == STMT_DECLARE && type_mentions(stmt->as.declare.symbol->type, symbol))
        check->is_plain = false;
    for (int i = 0; stmt->kind == STMT_GUARD && i < stmt->as.guard.buffers.count; i++)
        check->is_plain &= !type_mentions(stmt->as.guard.buffers.items[i]->type, symbol);
    return check->is_plain;
}

static SymbolList without(Arena *arena, const SymbolList *list, const Symbol *symbol)
{
    SymbolList rest = {0};
    for (int i = 0; i < list->count; i++)
        if (list->items[i] != symbol)
            VECTOR_PUSH(arena, &rest, list->items[i]);
    return rest;
}

static bool is_plain(const Unit *unit, const Stmt *stmt, const Symbol *symbol, bool may_be_lent)
{
    if (symbol->is_indirect || symbol->type->is_volatile || symbol->may_be_absent)
        return false;
    if (effects_escapes(symbol)) {
        Effects others = effects_of_stmt(unit, stmt);
        others.reads = without(unit->arena, &others.reads, symbol);
        others.writes = without(unit->arena, &others.writes, symbol);
        if (effects_may_read(unit, &others, symbol) || effects_may_write(unit, &others, symbol))
            return false;
    }
    Plainness check = {unit, symbol, may_be_lent, true};
    stmt_walk_exprs(stmt, check_plain_expr, &check);
    stmt_walk(stmt, check_plain_stmt, &check);
    return check.is_plain;
}

bool rewrite_is_plain(const Unit *unit, const Stmt *stmt, const Symbol *symbol)
{
    return is_plain(unit, stmt, symbol, false);
}

bool rewrite_can_rename(const Unit *unit, const Stmt *stmt, const Symbol *symbol)
{
    return is_plain(unit, stmt, symbol, true);
}

typedef struct {
    Arena *arena;
    const Refusal *refusal;
} Obstacle;

static bool object(Obstacle *obstacle, Span span, const char *code, const char *message)
{
    if (!obstacle->refusal)
        obstacle->refusal = refusal_new(obstacle->arena, span, code, "%s", message);
    return false;
}

static bool find_address(const Expr *expr, void *context)
{
    if (expr->kind == EXPR_UNARY && expr->as.op == OP_ADDRESS)
        return object(context, expr->span, "address", "an address is taken here");
    return true;
}

static bool find_section(const Expr *expr, void *context)
{
    if (expr->kind == EXPR_RANGE || (expr->kind == EXPR_BINARY && expr->type->kind == TYPE_ARRAY))
        return object(context, expr->span, "array-syntax", "this works on a whole array section");
    return true;
}

static bool has_variable_size(const Type *type)
{
    int64_t extent = 0;
    for (; type; type = type->element)
        for (int i = 0; type->kind == TYPE_ARRAY && type->dimensions && i < type->rank; i++)
            if (!type->dimensions[i].extent ||
                !expr_current_value(type->dimensions[i].extent, &extent))
                return true;
    return false;
}

static bool find_fixture(const Stmt *stmt, void *context)
{
    if (stmt->is_directed)
        return object(context, stmt->span, "directive", "a directive applies to this statement");
    if (stmt->kind == STMT_GUARD)
        return object(context, stmt->span, "guarded",
                      "this code is already behind a run-time check");
    if (stmt->kind != STMT_DECLARE)
        return true;
    const Symbol *symbol = stmt->as.declare.symbol;
    if (symbol->is_indirect || has_variable_size(symbol->type))
        return object(context, stmt->span, "declaration",
                      "a reference or an array of variable size is declared here");
    return true;
}

static bool find_unique(const Stmt *stmt, void *context)
{
    if (stmt->kind == STMT_LABEL && stmt->as.label.name)
        return object(context, stmt->span, "jump",
                      "a label cannot be duplicated; the pass 'structure' may remove it");
    if (stmt->kind == STMT_OPAQUE)
        return object(context, stmt->span, "opaque", "this statement cannot be copied");
    if (stmt->kind == STMT_DECLARE && stmt->as.declare.symbol->kind == SYMBOL_GLOBAL)
        return object(context, stmt->span, "declaration",
                      "a copy would have a static variable of its own");
    return true;
}

const Refusal *rewrite_copy_obstacle(const Unit *unit, const Stmt *stmt)
{
    Obstacle obstacle = {.arena = unit->arena};
    stmt_walk(stmt, find_unique, &obstacle);
    return obstacle.refusal;
}

const Refusal *rewrite_motion_obstacle(const Unit *unit, const Stmt *stmt)
{
    Arena *arena = unit->arena;
    Effects effects = effects_of_stmt(unit, stmt);
    if (effects.jump || effects.label)
        return refusal_new(arena, (effects.jump ? effects.jump : effects.label)->span, "jump",
                           "control may leave or enter here");
    if (effects.opaque)
        return refusal_new(arena, effects.opaque->span, "opaque", "%s is in the way",
                           effects.opaque->as.opaque.form);
    if (effects.unknown_call)
        return barrier_refusal(unit, effects.unknown_call);
    if (effects.volatile_access)
        return refusal_new(arena, effects.volatile_access->span, "volatile",
                           "'%s' is volatile or private to a thread",
                           expr_describe(arena, effects.volatile_access));
    if (effects.reading_call)
        return refusal_new(arena, effects.reading_call->span, "call",
                           "'%s' writes nothing, but may read any memory",
                           expr_describe(arena, effects.reading_call));
    Obstacle obstacle = {.arena = arena};
    stmt_walk(stmt, find_fixture, &obstacle);
    stmt_walk_exprs(stmt, find_section, &obstacle);
    return obstacle.refusal;
}

const Refusal *rewrite_obstacle(const Unit *unit, const Stmt *stmt)
{
    Obstacle obstacle = {unit->arena, rewrite_motion_obstacle(unit, stmt)};
    const Expr *call = obstacle.refusal ? NULL : effects_of_stmt(unit, stmt).touching_call;
    if (call)
        return refusal_new(unit->arena, call->span, "call",
                           "'%s' makes accesses that this pass cannot rewrite; the pass 'inline' "
                           "may help",
                           expr_describe(unit->arena, call));
    stmt_walk_exprs(stmt, find_address, &obstacle);
    return obstacle.refusal;
}

bool rewrite_is_concurrent(const Site *site)
{
    for (int i = 0; i < site->path.count - 1; i++) {
        const Stmt *above = site->path.items[i];
        if (above->is_directed || (above->kind == STMT_OPAQUE && !liveness_runs_once(above)) ||
            (above->kind == STMT_LOOP && above->as.loop.mode != RUN_SERIAL))
            return true;
    }
    return false;
}

bool rewrite_is_simple(const Unit *unit, const Stmt *stmt)
{
    if ((stmt->kind != STMT_ASSIGN && stmt->kind != STMT_DECLARE) || stmt->is_directed)
        return false;
    for (int i = 0, count = stmt_expr_count(stmt); i < count; i++)
        if (!effects_expr_is_pure(unit, stmt_expr(stmt, i)))
            return false;
    return stmt->kind == STMT_DECLARE ? stmt->as.declare.symbol->kind == SYMBOL_LOCAL
                                      : stmt->as.assign.target->type->kind != TYPE_ARRAY;
}

bool rewrite_is_confined(const Site *site, const Symbol *symbol)
{
    if (symbol->kind != SYMBOL_LOCAL || effects_escapes(symbol) || symbol->is_seen_after ||
        symbol == site->routine->result)
        return false;
    Site trial = rewrite_trial(site, build_sequence(site->unit->arena, NULL, 0));
    Effects rest = effects_of_stmt(site->unit, trial.routine->body);
    return !symbol_list_has(&rest.reads, symbol) &&
           rewrite_count(trial.routine->body, build_variable(site->unit->arena, symbol)) == 0;
}

bool rewrite_may_be_caught(const Site *site)
{
    for (int i = 0; i < site->path.count - 1; i++)
        if (site->path.items[i]->kind == STMT_OPAQUE)
            return true;
    return false;
}
