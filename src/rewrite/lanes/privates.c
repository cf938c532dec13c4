/* The scalars of which each lane has a copy, and the values that all lanes share. */
#include "effects/liveness.h"
#include "effects/reduction.h"
#include "rewrite/lanes/state.h"

typedef struct {
    Lanes *lanes;
    SymbolList declared;
} Survey;

static bool survey_statement(const Stmt *stmt, void *context)
{
    Survey *survey = context;
    Lanes *lanes = survey->lanes;
    if (stmt->kind == STMT_DECLARE && stmt->as.declare.symbol->type->kind != TYPE_ARRAY)
        symbol_list_add(lanes->arena, &survey->declared, stmt->as.declare.symbol);
    if (stmt->kind != STMT_LOOP)
        return true;
    if (body_binds_counter(&lanes->body, stmt->as.loop.counter))
        symbol_list_add(lanes->arena, &lanes->counters, stmt->as.loop.counter);
    else if (stmt->as.loop.declares_counter)
        symbol_list_add(lanes->arena, &survey->declared, stmt->as.loop.counter);
    return true;
}

static const Stmt *undeclare(const Stmt *stmt, void *context)
{
    Lanes *lanes = context;
    const SymbolList *own = &lanes->body.own;
    if (stmt->kind == STMT_LOOP && stmt->as.loop.declares_counter &&
        symbol_list_has(own, stmt->as.loop.counter)) {
        Stmt *loop = stmt_copy(lanes->arena, stmt);
        loop->as.loop.declares_counter = false;
        return stmt_map(lanes->arena, loop, undeclare, lanes);
    }
    if (stmt->kind != STMT_DECLARE || !symbol_list_has(own, stmt->as.declare.symbol))
        return NULL;
    if (!stmt->as.declare.value)
        return build_sequence(lanes->arena, NULL, 0);
    Stmt *set = rewrite_set(lanes->arena, stmt->as.declare.symbol, stmt->as.declare.value);
    set->span = stmt->span;
    return set;
}

/* Puts a scalar of the body's own in a variable's place. */
static void take_over(Lanes *lanes, const Symbol *symbol)
{
    LoopBody *body = &lanes->body;
    Symbol *own = (Symbol *)body_new_scalar(body, symbol->name, symbol->type);
    own->is_exposed = symbol->is_exposed && !rewrite_is_plain(lanes->unit, body->stmt, symbol);
    body->stmt = stmt_rename(lanes->arena, body->stmt, symbol, own);
}

static bool can_copy(const Lanes *lanes, const Symbol *symbol)
{
    return type_is_scalar(symbol->type) && symbol->type->flavour != FLAVOUR_ENUMERATION &&
           (symbol->type->kind != TYPE_POINTER || symbol->type->size <= (int)sizeof(void *)) &&
           rewrite_can_rename(lanes->unit, lanes->body.stmt, symbol);
}

/* A scalar from outside that is not private stays shared, and the model finds its dependences. */
static void try_private(Lanes *lanes, const Symbol *symbol)
{
    LoopBody *body = &lanes->body;
    if (!can_copy(lanes, symbol) || liveness_reads_first(lanes->unit, body->stmt, symbol))
        return;
    if (liveness_after(body->site, symbol)) {
        if (!liveness_overwrites(lanes->unit, body->stmt, symbol))
            return;
        body->keeps_last = true;
    }
    if (effects_escapes(symbol) || symbol->is_seen_after)
        take_over(lanes, symbol);
    else
        symbol_list_add(lanes->arena, &lanes->borrowed, symbol);
}

/* Under --reassociate each lane adds up its own terms. */
static void split_sums(Lanes *lanes)
{
    const AccumulatorList all = reduction_find_all(lanes->unit, lanes->body.stmt);
    for (int i = 0; i < all.count; i++) {
        const Reduction *reduction = &all.items[i].reduction;
        const Symbol *total = reduction->symbol;
        if (reduction->op > OP_MULTIPLY || total->type->kind != TYPE_REAL ||
            symbol_list_has(&lanes->body.own, total) ||
            !rewrite_is_plain(lanes->unit, lanes->body.stmt, total))
            continue;
        const Symbol *part = body_new_scalar(
            &lanes->body, arena_printf(lanes->arena, "%s_part", total->name), total->type);
        lanes->body.stmt = stmt_rename(lanes->arena, lanes->body.stmt, total, part);
        VECTOR_PUSH(lanes->arena, &lanes->sums,
                    (PartialSum){total, part, reduction->op == OP_MULTIPLY ? OP_MULTIPLY : OP_ADD});
    }
}

static bool find_widest(const Expr *expr, void *size)
{
    if (expr->type->kind == TYPE_REAL && expr->kind != EXPR_LITERAL)
        *(int *)size = MAX(*(int *)size, MIN(expr->type->size, type_double.size));
    return true;
}

const Refusal *privates_find(Lanes *lanes)
{
    LoopBody *body = &lanes->body;
    Survey survey = {.lanes = lanes};
    stmt_walk(body->stmt, survey_statement, &survey);
    for (int i = 0; i < survey.declared.count; i++) {
        const Symbol *symbol = survey.declared.items[i];
        if (symbol->kind != SYMBOL_LOCAL || !can_copy(lanes, symbol))
            return refusal_new(lanes->arena, symbol->span, "declaration",
                               "the lanes cannot each have a copy of '%s', which is not a plain "
                               "number or an array of numbers",
                               symbol->name);
        take_over(lanes, symbol);
    }
    body->stmt = stmt_map(lanes->arena, body->stmt, undeclare, lanes);
    if (lanes->context->may_reassociate)
        split_sums(lanes);
    const SymbolList writes = effects_of_stmt(lanes->unit, body->stmt).writes;
    for (int i = 0; i < writes.count; i++)
        if (!symbol_list_has(&body->own, writes.items[i]) &&
            !symbol_list_has(&lanes->counters, writes.items[i]))
            try_private(lanes, writes.items[i]);
    lanes->element_size = type_int.size;
    stmt_walk_exprs(body->stmt, find_widest, &lanes->element_size);
    return NULL;
}

/* Whether two accesses differ at most in their subscripts, which may have been given names. */
static bool has_same_path(const Expr *a, const Expr *b)
{
    a = expr_strip(a);
    b = expr_strip(b);
    if (a->kind != b->kind || (!rewrite_is_access(a) && a->kind != EXPR_CALL))
        return expr_equal(a, b);
    return (a->kind != EXPR_MEMBER || g_str_equal(a->as.member.name, b->as.member.name)) &&
           has_same_path(a->operands.items[0], b->operands.items[0]);
}

typedef struct {
    const Lanes *lanes;
    bool varies;
} Variation;

static bool find_variation(const Expr *expr, void *context)
{
    Variation *variation = context;
    const Lanes *lanes = variation->lanes;
    if (expr->kind == EXPR_VARIABLE)
        variation->varies |= expr->as.symbol == lanes->loop.counter ||
                             symbol_list_has(&lanes->body.own, expr->as.symbol) ||
                             symbol_list_has(&lanes->borrowed, expr->as.symbol);
    for (int i = 0; i < lanes->changing.count && !variation->varies; i++)
        variation->varies = has_same_path(expr, lanes->changing.items[i]);
    return !variation->varies;
}

bool privates_is_uniform(const Lanes *lanes, const Expr *expr)
{
    Variation variation = {.lanes = lanes};
    expr_walk(expr, find_variation, &variation);
    return !variation.varies && effects_expr_is_pure(lanes->unit, expr);
}
