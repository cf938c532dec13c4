/* Branches inside expressions. Each simple test T becomes T ? (1) : (0), with a slot on either
 * side. */
#include "profile/paths/cfg/builder.h"

static bool is_connective(const Expr *expr)
{
    return expr->kind == EXPR_BINARY && (expr->as.op == OP_AND || expr->as.op == OP_OR);
}

static bool find_variable(const Expr *expr, void *found)
{
    const Symbol *symbol = expr->kind == EXPR_VARIABLE ? expr->as.symbol : NULL;
    *(bool *)found |= expr->kind == EXPR_CALL || expr->kind == EXPR_MEMBER ||
                      (symbol && symbol->kind != SYMBOL_CONSTANT && !symbol->value);
    return true;
}

/* A constant may have to stay one, and operators on vectors do not branch. */
static bool is_branch(const Expr *expr)
{
    if (expr->kind != EXPR_CONDITIONAL && !is_connective(expr))
        return false;
    const Expr *test = expr->kind == EXPR_CONDITIONAL ? expr->operands.items[0] : expr;
    bool varies = false;
    expr_walk(test, find_variable, &varies);
    return varies && type_is_scalar(expr->operands.items[0]->type);
}

static bool shows_operands(const Expr *expr)
{
    return expr->kind != EXPR_OPAQUE || expr->as.opaque.is_pure;
}

static bool find_branch(const Expr *expr, void *found)
{
    *(bool *)found |= is_branch(expr);
    return !*(bool *)found && shows_operands(expr);
}

static bool has_branch(const CfgBuilder *builder, const Expr *expr)
{
    bool is_found = false;
    if (builder->unit->rules.short_circuits)
        expr_walk(expr, find_branch, &is_found);
    return is_found;
}

static bool has_unordered_operands(const CfgBuilder *builder, const Expr *expr)
{
    int count = 0;
    for (int i = 0; i < expr->operands.count; i++)
        count += has_branch(builder, expr->operands.items[i]);
    return count > 1 && !is_branch(expr) && !(expr->kind == EXPR_BINARY && expr->as.op == OP_COMMA);
}

bool cfg_ends_in_order(const CfgBuilder *builder, const Expr *expr)
{
    if (!has_branch(builder, expr) || (is_branch(expr) && is_connective(expr)))
        return true;
    for (int i = is_branch(expr); i < expr->operands.count; i++)
        if (!cfg_ends_in_order(builder, expr->operands.items[i]))
            return false;
    return !has_unordered_operands(builder, expr);
}

static const Expr *side(CfgBuilder *builder, const Expr *test, bool holds, IntList *edges)
{
    const Expr *constant = build_integer(builder->arena, holds);
    Expr *slot = build_expr(builder->arena, EXPR_PAREN, &type_int, &constant, 1);
    CfgEdge edge = {.from = builder->open,
                    .line = builder->line,
                    .test = expr_describe(builder->arena, test),
                    .outcome = holds ? "true" : "false",
                    .slot = {.parentheses = slot},
                    .is_unordered = builder->unordered > 0};
    cfg_add_edge(builder, edge, edges);
    return slot;
}

static const Expr *connective(CfgBuilder *builder, const Expr *expr, IntList *if_true,
                              IntList *if_false)
{
    IntList onward = {0};
    bool is_and = expr->as.op == OP_AND;
    const Expr *left = cfg_test(builder, expr->operands.items[0], is_and ? &onward : if_true,
                                is_and ? if_false : &onward);
    cfg_join(builder, &onward);
    const Expr *right = cfg_test(builder, expr->operands.items[1], if_true, if_false);
    return build_binary(builder->arena, expr->as.op, left, right);
}

static const Expr *chosen_test(CfgBuilder *builder, const Expr *expr, IntList *if_true,
                               IntList *if_false)
{
    IntList sides[2] = {0};
    const Expr *tests[3] = {cfg_test(builder, expr->operands.items[0], &sides[0], &sides[1])};
    for (int i = 0; i < 2; i++) {
        cfg_join(builder, &sides[i]);
        tests[i + 1] = cfg_test(builder, expr->operands.items[i + 1], if_true, if_false);
    }
    return build_conditional(builder->arena, tests[0], tests[1], tests[2]);
}

const Expr *cfg_test(CfgBuilder *builder, const Expr *expr, IntList *if_true, IntList *if_false)
{
    const Expr *bare = expr_strip(expr);
    if (is_connective(bare) && is_branch(bare))
        return connective(builder, bare, if_true, if_false);
    if (is_branch(bare) && type_is_scalar(bare->operands.items[1]->type) &&
        type_is_scalar(bare->operands.items[2]->type))
        return chosen_test(builder, bare, if_true, if_false);
    if (bare->kind == EXPR_UNARY && bare->as.op == OP_NOT && has_branch(builder, bare)) {
        IntList *swapped[] = {if_false, if_true};
        return build_unary(builder->arena, OP_NOT,
                           cfg_test(builder, bare->operands.items[0], swapped[0], swapped[1]));
    }
    const Expr *value = cfg_value(builder, expr);
    while (expr->kind == EXPR_PAREN)
        expr = expr->operands.items[0];
    cfg_step(builder, expr->span);
    const Expr *yes = side(builder, expr, true, if_true),
               *no = side(builder, expr, false, if_false);
    builder->open = CFG_NO_BLOCK;
    return build_conditional(builder->arena, value, yes, no);
}

static const Expr *conditional(CfgBuilder *builder, const Expr *expr)
{
    CfgBranch fork = {.line = builder->line, .block = cfg_current(builder)};
    IntList *sides = fork.edges, ends = {0};
    const Expr *operands[3] = {cfg_test(builder, expr->operands.items[0], &sides[0], &sides[1])};
    for (int i = 0; i < 2; i++) {
        cfg_join(builder, &sides[i]);
        operands[i + 1] = cfg_value(builder, expr->operands.items[i + 1]);
        cfg_leave(builder, &ends);
    }
    VECTOR_PUSH(builder->arena, &builder->graph->branches, fork);
    cfg_join(builder, &ends);
    return expr_with_operands(builder->arena, expr, operands);
}

const Expr *cfg_value(CfgBuilder *builder, const Expr *expr)
{
    if (!has_branch(builder, expr))
        return expr;
    if (expr->kind == EXPR_MACRO)
        return cfg_value(builder, expr->operands.items[0]);
    if (is_branch(expr) && expr->kind == EXPR_CONDITIONAL)
        return conditional(builder, expr);
    if (is_branch(expr)) {
        IntList ends = {0};
        const Expr *test = connective(builder, expr, &ends, &ends);
        cfg_join(builder, &ends);
        return test;
    }
    /* What a constant or a vector decides may not run at all. */
    if (expr->kind == EXPR_CONDITIONAL || is_connective(expr)) {
        VECTOR_PUSH(builder->arena, &builder->graph->unsplit, builder->line);
        return expr;
    }
    bool is_unordered = has_unordered_operands(builder, expr);
    const Expr **operands = ARENA_ARRAY(builder->arena, const Expr *, expr->operands.count);
    builder->unordered += is_unordered;
    for (int i = 0; i < expr->operands.count; i++)
        operands[i] = cfg_value(builder, expr->operands.items[i]);
    builder->unordered -= is_unordered;
    return expr_with_operands(builder->arena, expr, operands);
}
