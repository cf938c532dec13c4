/* Evaluating expressions: exactly in integers, and approximately in doubles. */
#include "il/constant.h"

#include <math.h>

typedef struct {
    bool trusts_names;     /* the user's macros and constants keep today's values */
    CallFolder *fold_call; /* set for constant_required only */
} Folding;

static bool fits(const Type *type, int64_t value)
{
    if (type->kind != TYPE_INTEGER || (type->is_unsigned && value < 0))
        return false;
    if (type->size >= 8)
        return true;
    int64_t limit = INT64_C(1) << (8 * MAX(type->size, 1) - (type->is_unsigned ? 0 : 1));
    return value < limit && value >= -limit;
}

static bool fold_binary(Operator op, int64_t a, int64_t b, int64_t *value)
{
    if (op == OP_ADD)
        return !__builtin_add_overflow(a, b, value);
    if (op == OP_SUBTRACT)
        return !__builtin_sub_overflow(a, b, value);
    if (op == OP_MULTIPLY)
        return !__builtin_mul_overflow(a, b, value);
    if (op == OP_SHIFT_LEFT && b >= 0 && b < 63)
        return !__builtin_mul_overflow(a, INT64_C(1) << b, value);
    if ((op != OP_DIVIDE && op != OP_REMAINDER) || b <= 0)
        return false;
    *value = op == OP_DIVIDE ? a / b : a % b;
    return true;
}

static bool fold_power(int64_t base, int64_t exponent, int64_t *value)
{
    bool is_exact = exponent >= 0 && exponent < 63;
    for (*value = 1; is_exact && exponent > 0; exponent--)
        is_exact = !__builtin_mul_overflow(*value, base, value);
    return is_exact;
}

static bool fold(Folding folding, const Expr *expr, int64_t *value);

static bool fold_pair(Folding folding, const Expr *expr, int64_t *value)
{
    int64_t a = 0, b = 0;
    if (!fold(folding, expr->operands.items[0], &a) || !fold(folding, expr->operands.items[1], &b))
        return false;
    if (expr->kind == EXPR_INTRINSIC) {
        *value = expr->as.intrinsic == INTRINSIC_MIN ? MIN(a, b) : MAX(a, b);
        return true;
    }
    if (expr->as.op == OP_POWER)
        return folding.fold_call && fold_power(a, b, value);
    return fits(expr->type, a) && fits(expr->type, b) && fold_binary(expr->as.op, a, b, value);
}

static bool fold_node(Folding folding, const Expr *expr, int64_t *value)
{
    const Expr *const *operands = expr->operands.items;
    const Folding plain = {.trusts_names = folding.trusts_names};
    int64_t operand = 0;
    if (expr->kind == EXPR_INTEGER) {
        *value = expr->as.integer;
        return true;
    }
    if (expr->kind == EXPR_VARIABLE) {
        const Symbol *symbol = expr->as.symbol;
        return symbol->value && (folding.trusts_names || symbol->is_generated) &&
               fold(plain, symbol->value, value);
    }
    if (expr->kind == EXPR_PAREN || (expr->kind == EXPR_MACRO && folding.trusts_names))
        return fold(folding, operands[0], value);
    if (expr->kind == EXPR_CONVERT || (expr->kind == EXPR_UNARY && expr->as.op == OP_PLUS))
        return fold(plain, operands[0], value);
    if (expr->kind == EXPR_UNARY && expr->as.op == OP_NEGATE)
        return fold(plain, operands[0], &operand) && fold_binary(OP_SUBTRACT, 0, operand, value);
    if (expr->kind == EXPR_CALL)
        return folding.fold_call && folding.fold_call(expr, value);
    const bool is_extreme = expr->kind == EXPR_INTRINSIC && expr->as.intrinsic <= INTRINSIC_MAX;
    return (expr->kind == EXPR_BINARY || (is_extreme && folding.fold_call)) &&
           fold_pair(folding, expr, value);
}

static bool fold(Folding folding, const Expr *expr, int64_t *value)
{
    return fold_node(folding, expr, value) && fits(expr->type, *value);
}

bool expr_constant(const Expr *expr, int64_t *value)
{
    return fold((Folding){0}, expr, value);
}

bool expr_current_value(const Expr *expr, int64_t *value)
{
    return fold((Folding){.trusts_names = true}, expr, value);
}

bool constant_required(const Expr *expr, CallFolder *fold_call, int64_t *value)
{
    return fold((Folding){true, fold_call}, expr_strip(expr), value);
}

/* `sign` is that of left - right. */
static bool compare(Operator op, int sign)
{
    if (sign == 0)
        return op == OP_EQUAL || op == OP_LESS_EQUAL || op == OP_GREATER_EQUAL;
    return op == OP_NOT_EQUAL || (sign < 0 ? op == OP_LESS_EQUAL || op == OP_LESS
                                           : op == OP_GREATER_EQUAL || op == OP_GREATER);
}

bool constant_truth(const Expr *condition, bool *is_true)
{
    const Expr *const *sides = condition->operands.items;
    int64_t a = 0, b = 0;
    if (expr_constant(condition, &a)) {
        *is_true = a != 0;
        return true;
    }
    if (condition->kind != EXPR_BINARY || !operator_compares(condition->as.op) ||
        !expr_constant(sides[0], &a) || !expr_constant(sides[1], &b) ||
        (MIN(a, b) < 0 && type_common(sides[0]->type, sides[1]->type)->is_unsigned))
        return false;
    *is_true = compare(condition->as.op, (a > b) - (a < b));
    return true;
}

static double estimate_real(Operator op, double left, double right)
{
    if (op == OP_MULTIPLY)
        return left == 0 || right == 0 ? 0 : left * right;
    if (op == OP_DIVIDE)
        return left == 0 ? 0 : left / right;
    return op == OP_ADD ? left + right : op == OP_SUBTRACT ? left - right : NAN;
}

double constant_estimate_operator(Operator op, double left, double right)
{
    if (operator_compares(op))
        return compare(op, (left > right) - (left < right));
    const double results[] = {
        [OP_ADD] = left + right,
        [OP_SUBTRACT] = left - right,
        [OP_MULTIPLY] = left * right,
        [OP_DIVIDE] = right != 0 ? trunc(left / right) : 0,
        [OP_REMAINDER] = right != 0 ? fmod(left, right) : 0,
        [OP_POWER] = trunc(pow(left, right)),
        [OP_SHIFT_LEFT] = left * exp2(right),
        [OP_SHIFT_RIGHT] = floor(left / exp2(right)),
        [OP_BIT_AND] = fmin(left, right) / 2,
        [OP_BIT_OR] = fmax(left, right),
        [OP_BIT_XOR] = fmax(left, right),
        [OP_AND] = left != 0 && right != 0,
        [OP_OR] = left != 0 || right != 0,
        [OP_COMMA] = right,
    };
    return op <= OP_COMMA && isfinite(results[op]) ? results[op] : 0;
}

static double estimate_pair(const Estimator *estimator, const Expr *expr)
{
    const double left = constant_estimate(estimator, expr->operands.items[0]);
    const double right = constant_estimate(estimator, expr->operands.items[1]);
    if (estimator->is_real)
        return estimate_real(expr->as.op, left, right);
    if (isnan(left + right))
        return NAN;
    if (expr->kind == EXPR_BINARY)
        return constant_estimate_operator(expr->as.op, left, right);
    if (expr->as.intrinsic == INTRINSIC_FLOOR_DIVIDE)
        return floor(left / right);
    return expr->as.intrinsic == INTRINSIC_MIN ? MIN(left, right) : MAX(left, right);
}

double constant_estimate(const Estimator *estimator, const Expr *expr)
{
    expr = expr_strip(expr);
    const Expr *const *operands = expr->operands.items;
    const Operator sign = expr->kind == EXPR_UNARY ? expr->as.op : OP_NONE;
    int64_t whole = 0;
    if (estimator->is_real && expr_current_value(expr, &whole))
        return (double)whole;
    if (expr->kind == EXPR_CONVERT)
        return constant_estimate(estimator, operands[0]);
    if (sign == OP_NEGATE)
        return -constant_estimate(estimator, operands[0]);
    if (expr->kind == EXPR_BINARY)
        return estimate_pair(estimator, expr);
    if (estimator->is_real)
        return estimator->value_of(expr, estimator->context);
    if (expr->kind == EXPR_INTEGER)
        return (double)expr->as.integer;
    if (expr->kind == EXPR_INTRINSIC && expr->as.intrinsic <= INTRINSIC_FLOOR_DIVIDE)
        return estimate_pair(estimator, expr);
    if (sign != OP_PLUS && sign != OP_NOT && expr->kind != EXPR_CONDITIONAL)
        return estimator->value_of(expr, estimator->context);
    const double first = constant_estimate(estimator, operands[0]);
    if (isnan(first) || sign == OP_PLUS)
        return first;
    return sign == OP_NOT ? first == 0 : constant_estimate(estimator, operands[first != 0 ? 1 : 2]);
}
