/* Cheaper arithmetic that rounds differently, for --fast-math: a quotient whose divisor is fixed in
 * a loop becomes a product with the reciprocal, which the compiler computes once, and a small whole
 * power becomes products. NaN and infinite operands give what they gave. */
#include "rewrite/rewrite.h"

#include <math.h>

enum { HIGHEST_POWER = 8 };

typedef struct {
    const Unit *unit;
    const Stmt *loop;
    Effects effects;
    int changes;
} Cheapening;

static bool is_fixed(const Cheapening *cheapening, const Expr *expr)
{
    return effects_expr_is_pure(cheapening->unit, expr) &&
           !rewrite_uses_local(cheapening->loop, expr) &&
           effects_leave_alone(cheapening->unit, &cheapening->effects, expr);
}

static const Expr *enclose(Arena *arena, const Expr *expr)
{
    return build_expr(arena, EXPR_PAREN, expr->type, &expr, 1);
}

static const Expr *by_reciprocal(const Cheapening *cheapening, const Expr *expr)
{
    Arena *arena = cheapening->unit->arena;
    if (expr->kind != EXPR_BINARY || expr->as.op != OP_DIVIDE)
        return NULL;
    const Expr *dividend = expr->operands.items[0], *divisor = expr->operands.items[1];
    if (!is_fixed(cheapening, divisor) || is_fixed(cheapening, dividend))
        return NULL;
    const Expr *one = build_convert(arena, expr->type, build_integer(arena, 1));
    return build_binary(arena, OP_MULTIPLY, dividend,
                        enclose(arena, build_binary(arena, OP_DIVIDE, one, divisor)));
}

/* 0 unless it is a literal, and a whole number. */
static int whole_exponent(const Expr *exponent)
{
    if (exponent->kind == EXPR_INTEGER)
        return exponent->as.integer <= HIGHEST_POWER ? (int)MAX(exponent->as.integer, 0) : 0;
    if (exponent->kind != EXPR_LITERAL || exponent->type->kind != TYPE_REAL)
        return 0;
    g_autofree char *text = g_strdelimit(g_strdup(exponent->as.text), "dDqQ", 'e');
    const double value = g_ascii_strtod(text, NULL);
    return value > 0 && value <= HIGHEST_POWER && value == floor(value) ? (int)value : 0;
}

/* The compiler computes the repeated factors once. */
static const Expr *multiply_out(Arena *arena, const Expr *base, int exponent)
{
    if (exponent == 1)
        return base;
    const Expr *half = multiply_out(arena, base, exponent / 2);
    const Expr *square = build_binary(arena, OP_MULTIPLY, half, half);
    return enclose(arena, exponent % 2 ? build_binary(arena, OP_MULTIPLY, square, base) : square);
}

static const Expr *by_products(const Cheapening *cheapening, const Expr *expr)
{
    const Unit *unit = cheapening->unit;
    const bool is_call = expr->kind == EXPR_CALL && expr->operands.count == 3 &&
                         effects_calls_library(unit, expr, LIBRARY_POWER);
    const bool is_operator = expr->kind == EXPR_BINARY && expr->as.op == OP_POWER &&
                             expr->operands.items[1]->type->kind == TYPE_REAL;
    if (!is_call && !is_operator)
        return NULL;
    const Expr *base = expr->operands.items[is_call];
    const int exponent = whole_exponent(expr->operands.items[is_call + 1]);
    if (exponent <= 2 || !effects_expr_is_pure(unit, base))
        return NULL;
    base = build_convert(unit->arena, expr->type, base);
    return multiply_out(unit->arena, base->kind == EXPR_BINARY ? enclose(unit->arena, base) : base,
                        exponent);
}

static const Expr *cheapen(const Expr *expr, void *context)
{
    Cheapening *cheapening = context;
    Arena *arena = cheapening->unit->arena;
    if (expr->type->kind != TYPE_REAL || !expr->operands.count || expr->kind == EXPR_OPAQUE)
        return expr->kind == EXPR_OPAQUE ? expr : NULL;
    const Expr **operands = ARENA_ARRAY(arena, const Expr *, expr->operands.count);
    for (int i = 0; i < expr->operands.count; i++)
        operands[i] = expr_map(arena, expr->operands.items[i], cheapen, cheapening);
    expr = expr_with_operands(arena, expr, operands);
    const Expr *cheaper = by_reciprocal(cheapening, expr);
    cheaper = cheaper ? cheaper : by_products(cheapening, expr);
    cheapening->changes += cheaper != NULL;
    return cheaper ? cheaper : expr;
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    (void)args;
    const Unit *unit = site->unit;
    Cheapening cheapening = {unit, site->stmt, .effects = effects_of_stmt(unit, site->stmt)};
    const Stmt *body = stmt_map_exprs(unit->arena, site->stmt->as.loop.body, cheapen, &cheapening);
    if (!cheapening.changes)
        return rewrite_nothing_to_do(site, "has no fixed divisor and no small whole power");
    if (!context->has_fast_math)
        return pass_refuse(site, site->stmt->span, "rounding",
                           "products round differently than quotients and powers; --fast-math "
                           "allows that");
    return pass_accept(site, stmt_with_child(unit->arena, site->stmt, 0, body),
                       "multiplied instead of dividing or raising, in the loop over %s",
                       site->stmt->as.loop.counter->name);
}

const Pass pass_cheapen = {
    .name = "cheapen",
    .summary = "with --fast-math, multiply by reciprocals and multiply out small powers",
    .reach = REACH_EVERY_LOOP,
    .before = "for (i = 0; i < n; i++)\n    a[i] = pow(b[i], 3) / h;",
    .after = "for (i = 0; i < n; i++)\n    a[i] = (b[i] * b[i] * b[i]) * (1.0 / h);",
    .propose = propose,
};
