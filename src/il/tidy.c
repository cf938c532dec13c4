/* Simplifying signed integer sums. */
#include "il/tidy.h"

#include "il/build.h"
#include "il/polynomial.h"

static bool is_signed(const Expr *expr)
{
    return expr->type->kind == TYPE_INTEGER && !expr->type->is_unsigned;
}

static bool is_literal(const Expr *expr, int64_t *value)
{
    *value = expr->kind == EXPR_INTEGER ? expr->as.integer : 0;
    return expr->kind == EXPR_INTEGER && is_signed(expr) && ABS(*value) <= INT32_MAX;
}

static bool is_sum(const Expr *expr)
{
    if (!is_signed(expr) || (expr->kind != EXPR_BINARY && expr->kind != EXPR_UNARY))
        return false;
    for (int i = 0; i < expr->operands.count; i++)
        if (!is_signed(expr->operands.items[i]))
            return false;
    int64_t value = 0;
    if (expr->as.op == OP_MULTIPLY)
        return is_literal(expr->operands.items[0], &value) ||
               is_literal(expr->operands.items[1], &value);
    return expr->as.op == OP_ADD || expr->as.op == OP_SUBTRACT || expr->as.op == OP_NEGATE;
}

static bool opens(const Expr *expr, void *context)
{
    (void)context;
    return expr->kind == EXPR_PAREN ? !expr->is_verbatim : is_sum(expr);
}

static Polynomial gather(Arena *arena, const Expr *expr)
{
    const PolynomialRules rules = {
        .opens = opens, .is_number = is_literal, .largest_scale = INT32_MAX};
    Polynomial all = {0};
    polynomial_expand(arena, &all, expr, 1, &rules);
    Polynomial sum = {.constant = all.constant};
    for (int i = 0; i < all.terms.count; i++) {
        Term term = all.terms.items[i];
        term.atom = tidy_sums(arena, term.atom);
        polynomial_add(arena, &sum, term);
    }
    return sum;
}

/* A wide sum stays wide at every step. */
static const Expr *add_term(Arena *arena, const Type *type, const Expr *so_far, Term term)
{
    const Expr *atom = term.atom;
    bool is_wide = so_far && so_far->type->size >= type->size;
    if (ABS(term.scale) != 1 || (so_far && !is_wide))
        atom = atom->type->size < type->size ? build_convert(arena, type, atom) : atom;
    atom = build_product(arena, build_integer(arena, ABS(term.scale)), atom);
    if (!so_far)
        return term.scale > 0 ? atom : build_unary(arena, OP_NEGATE, atom);
    return build_binary(arena, term.scale > 0 ? OP_ADD : OP_SUBTRACT, so_far, atom);
}

static const Expr *rebuild(Arena *arena, Polynomial *sum, const Type *type)
{
    int lead = 0;
    while (lead < sum->terms.count && sum->terms.items[lead].scale <= 0)
        lead++;
    const Expr *result = NULL;
    if (lead < sum->terms.count) {
        result = add_term(arena, type, NULL, sum->terms.items[lead]);
    } else if (sum->constant > 0) {
        result = build_integer(arena, sum->constant);
        sum->constant = 0;
    }
    for (int i = 0; i < sum->terms.count; i++)
        if (i != lead && sum->terms.items[i].scale)
            result = add_term(arena, type, result, sum->terms.items[i]);
    if (!result)
        return build_integer(arena, sum->constant);
    if (sum->constant && result->type->size < type->size)
        result = build_convert(arena, type, result);
    return build_offset(arena, result, sum->constant);
}

static const Expr *tidy(const Expr *expr, void *context)
{
    Arena *arena = context;
    if (expr->is_verbatim || expr->kind == EXPR_MACRO || expr->kind == EXPR_OPAQUE)
        return expr;
    if (!is_sum(expr))
        return NULL;
    const Expr *inner = expr->operands.items[0];
    if (expr->as.op == OP_NEGATE && inner->kind == EXPR_INTRINSIC &&
        inner->as.intrinsic <= INTRINSIC_MAX)
        return build_intrinsic(
            arena, inner->as.intrinsic == INTRINSIC_MIN ? INTRINSIC_MAX : INTRINSIC_MIN,
            tidy_sums(arena, build_unary(arena, OP_NEGATE, inner->operands.items[0])),
            tidy_sums(arena, build_unary(arena, OP_NEGATE, inner->operands.items[1])));
    Polynomial sum = gather(arena, expr);
    const Expr *result = rebuild(arena, &sum, expr->type);
    return result->type->size < expr->type->size && result->kind != EXPR_INTEGER
               ? build_convert(arena, expr->type, result)
               : result;
}

const Expr *tidy_sums(Arena *arena, const Expr *expr)
{
    return expr_map(arena, expr, tidy, arena);
}
