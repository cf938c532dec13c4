/* Expanding integer expressions into polynomials, and arithmetic on the resulting sums. */
#include "il/polynomial.h"

#include "il/build.h"

/* Keeps every product of a scale and a literal far from overflow. */
enum { LARGEST_NUMBER = (1 << 24) - 1 };

static const Expr *multiply_by_number(const PolynomialRules *rules, const Expr *product, Term *term)
{
    int64_t value = 0, scale = 0;
    for (int side = 0; side < 2; side++)
        if (rules->is_number(product->operands.items[side], &value) &&
            !__builtin_mul_overflow(term->scale, value, &scale)) {
            term->scale = scale;
            return product->operands.items[1 - side];
        }
    return NULL;
}

static void expand(Arena *arena, Polynomial *sum, const Expr *expr, Term term,
                   const PolynomialRules *rules)
{
    const Expr *const *operands = expr->operands.items;
    const bool can_scale =
        term.scale <= rules->largest_scale && term.scale >= -rules->largest_scale;
    int64_t value = 0;
    if (can_scale && rules->is_number && rules->is_number(expr, &value)) {
        sum->constant += term.scale * value;
        return;
    }
    const bool opens = rules->opens(expr, rules->context);
    const bool computes = expr->kind == EXPR_BINARY || expr->kind == EXPR_UNARY;
    const Operator op = opens && can_scale && computes ? expr->as.op : OP_NONE;
    const Expr *rest = NULL;
    if (opens &&
        (expr->kind == EXPR_PAREN || expr->kind == EXPR_MACRO || expr->kind == EXPR_CONVERT)) {
        rest = operands[0];
    } else if (op == OP_ADD || op == OP_SUBTRACT || op == OP_NEGATE) {
        if (op != OP_NEGATE)
            expand(arena, sum, operands[0], term, rules);
        term.scale = op == OP_ADD ? term.scale : -term.scale;
        rest = operands[op != OP_NEGATE];
    } else if (op == OP_MULTIPLY) {
        rest = rules->multiply ? rules->multiply(expr, &term, rules->context)
                               : multiply_by_number(rules, expr, &term);
    }
    term.atom = expr;
    if (rest)
        expand(arena, sum, rest, term, rules);
    else
        VECTOR_PUSH(arena, &sum->terms, term);
}

void polynomial_expand(Arena *arena, Polynomial *sum, const Expr *expr, int64_t scale,
                       const PolynomialRules *rules)
{
    expand(arena, sum, expr, (Term){.scale = scale}, rules);
}

int polynomial_add(Arena *arena, Polynomial *sum, Term term)
{
    for (int i = 0; i < sum->terms.count; i++)
        if (expr_equal(sum->terms.items[i].atom, term.atom)) {
            sum->terms.items[i].scale += term.scale;
            return i;
        }
    VECTOR_PUSH(arena, &sum->terms, term);
    return sum->terms.count - 1;
}

static void remove_term(Polynomial *sum, int index)
{
    sum->terms.items[index] = sum->terms.items[--sum->terms.count];
}

static bool is_small(const Expr *expr, int64_t *value)
{
    return !expr->type->is_unsigned && expr_constant(expr, value) && *value <= LARGEST_NUMBER &&
           *value >= -LARGEST_NUMBER;
}

static bool is_exact(const Expr *expr, void *context)
{
    const Unit *unit = context;
    return expr->kind == EXPR_PAREN ||
           ((expr->kind == EXPR_BINARY || expr->kind == EXPR_UNARY) &&
            expr->type->kind == TYPE_INTEGER && !expr->type->is_unsigned &&
            !unit->rules.signed_overflow_wraps);
}

Polynomial polynomial_of_difference(const Unit *unit, const Expr *left, const Expr *right)
{
    const PolynomialRules rules = {.opens = is_exact,
                                   .is_number = is_small,
                                   .largest_scale = LARGEST_NUMBER,
                                   .context = (void *)unit};
    Polynomial all = {0};
    if (left)
        polynomial_expand(unit->arena, &all, left, 1, &rules);
    if (right)
        polynomial_expand(unit->arena, &all, right, -1, &rules);
    Polynomial sum = {.constant = all.constant};
    for (int i = 0; i < all.terms.count; i++) {
        const int index = polynomial_add(unit->arena, &sum, all.terms.items[i]);
        if (sum.terms.items[index].scale == 0)
            remove_term(&sum, index);
    }
    return sum;
}

int64_t polynomial_take(Polynomial *sum, const Symbol *symbol)
{
    for (int i = 0; i < sum->terms.count; i++) {
        const Term term = sum->terms.items[i];
        if (expr_variable(term.atom) == symbol) {
            remove_term(sum, i);
            return term.scale;
        }
    }
    return 0;
}

void polynomial_negate(Polynomial *sum)
{
    sum->constant = -sum->constant;
    for (int i = 0; i < sum->terms.count; i++)
        sum->terms.items[i].scale = -sum->terms.items[i].scale;
}

const Expr *polynomial_build(Arena *arena, const Polynomial *sum, const Type *type)
{
    const Expr *result = NULL;
    int64_t constant = sum->constant;
    for (int sign = 1; sign >= -1; sign -= 2)
        for (int i = 0; i < sum->terms.count; i++) {
            const Term *term = &sum->terms.items[i];
            if (term->scale * sign < 0)
                continue;
            const Expr *part =
                build_product(arena, build_integer(arena, term->scale * sign),
                              type ? build_convert(arena, type, term->atom) : term->atom);
            if (!result && sign < 0) {
                result = build_integer(arena, constant);
                constant = 0;
            }
            result =
                result ? build_binary(arena, sign > 0 ? OP_ADD : OP_SUBTRACT, result, part) : part;
        }
    return result ? build_offset(arena, result, constant) : build_integer(arena, constant);
}

bool polynomial_same(const Unit *unit, const Expr *a, const Expr *b)
{
    if (expr_equal(a, b))
        return true;
    if (!type_equal(a->type, b->type))
        return false;
    if (a->type->kind == TYPE_INTEGER) {
        Polynomial difference = polynomial_of_difference(unit, a, b);
        if (difference.terms.count == 0)
            return difference.constant == 0;
    }
    a = expr_strip(a);
    b = expr_strip(b);
    if (a->kind != b->kind || a->operands.count != b->operands.count || !a->operands.count)
        return false;
    for (int i = 0; i < a->operands.count; i++)
        if (!polynomial_same(unit, a->operands.items[i], b->operands.items[i]))
            return false;
    return expr_equal(expr_with_operands(unit->arena, a, b->operands.items), b);
}
