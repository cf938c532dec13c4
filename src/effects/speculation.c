/* What can trap, node by node. */
#include "effects/speculation.h"

#include "base/diag.h"
#include "effects/effects.h"
#include "effects/library.h"
#include "il/build.h"

#include <limits.h>
#include <math.h>

typedef struct {
    const Unit *unit;
    IsEvaluated *is_evaluated;
    const void *context;
} Speculation;

static int value_bits(const Type *type)
{
    return type->size * CHAR_BIT - !type->is_unsigned;
}

typedef struct {
    long double least, most;
} Interval;

static Interval interval_of_type(const Type *type)
{
    const long double limit = ldexpl(1, type->kind == TYPE_BOOLEAN ? 1 : value_bits(type));
    return (Interval){type->is_unsigned ? 0 : -limit, limit - 1};
}

static Interval combine(Operator op, Interval a, Interval b)
{
    if (op == OP_ADD)
        return (Interval){a.least + b.least, a.most + b.most};
    if (op == OP_SUBTRACT)
        return (Interval){a.least - b.most, a.most - b.least};
    const long double size = fmaxl(-a.least, a.most);
    const long double most = op == OP_MULTIPLY ? size * fmaxl(-b.least, b.most)
                             : op == OP_DIVIDE ? size / fmaxl(b.least, 1)
                                               : fmaxl(-b.least, b.most);
    return (Interval){-most, most};
}

/* The values that an integer may have, were its arithmetic done exactly. */
static Interval interval_of(const Expr *expr)
{
    expr = expr_strip(expr);
    const Expr *const *operands = expr->operands.items;
    int64_t value = 0;
    if (expr_current_value(expr, &value))
        return (Interval){(long double)value, (long double)value};
    if (expr->type->kind != TYPE_INTEGER || !expr->type->size)
        return interval_of_type(expr->type->kind == TYPE_BOOLEAN ? expr->type : &type_long);
    const Interval own = interval_of_type(expr->type);
    if (expr->type->is_unsigned)
        return own;
    if (expr->kind == EXPR_CONVERT) {
        const Interval before = interval_of(operands[0]);
        return before.least >= own.least && before.most <= own.most ? before : own;
    }
    if (expr->kind == EXPR_UNARY && expr->as.op == OP_NEGATE)
        return combine(OP_SUBTRACT, (Interval){0, 0}, interval_of(operands[0]));
    if (expr->kind == EXPR_BINARY && expr->as.op <= OP_REMAINDER)
        return combine(expr->as.op, interval_of(operands[0]), interval_of(operands[1]));
    if (expr->kind != EXPR_INTRINSIC || expr->as.intrinsic > INTRINSIC_MAX)
        return own;
    const Interval a = interval_of(operands[0]), b = interval_of(operands[1]);
    long double (*pick)(long double, long double) =
        expr->as.intrinsic == INTRINSIC_MIN ? fminl : fmaxl;
    return (Interval){pick(a.least, b.least), pick(a.most, b.most)};
}

static bool cannot_overflow(const Unit *unit, const Expr *expr)
{
    if (expr->type->kind != TYPE_INTEGER || expr->type->is_unsigned ||
        unit->rules.signed_overflow_wraps)
        return true;
    const Interval values = interval_of(expr), fits = interval_of_type(expr->type);
    return values.least >= fits.least && values.most <= fits.most;
}

/* A macro or a named constant may be zero in another configuration. */
static bool is_safe_divisor(const Expr *divisor)
{
    int64_t value = 0;
    return (expr_constant(divisor, &value) && value > 0) ||
           (divisor->kind == EXPR_LITERAL && g_ascii_strtod(divisor->as.text, NULL) >= 1);
}

static bool operator_is_safe(const Unit *unit, const Expr *expr)
{
    const Operator op = expr->as.op;
    int64_t bits = 0;
    if (op == OP_ADD || op == OP_SUBTRACT || op == OP_MULTIPLY || op == OP_NEGATE)
        return cannot_overflow(unit, expr);
    if (op == OP_DIVIDE || op == OP_REMAINDER)
        return is_safe_divisor(expr->operands.items[1]);
    if (op == OP_SHIFT_RIGHT || (op == OP_SHIFT_LEFT && expr->type->is_unsigned))
        return expr_current_value(expr->operands.items[1], &bits) && bits >= 0 &&
               bits < value_bits(expr->type);
    if (op == OP_SHIFT_LEFT || op == OP_POWER)
        return expr_current_value(expr, &bits);
    return !operator_steps(op);
}

/* An ALLOCATABLE or POINTER array, which may have no shape and no elements yet. */
static bool has_deferred_shape(const Type *type)
{
    return type->kind == TYPE_ARRAY && type->dimensions && !type->dimensions[0].lower;
}

/* The library's that give an integer may overflow, as ABS and NINT do. */
static bool call_is_safe(const Unit *unit, const Expr *call)
{
    const Behaviour does = call_effects(unit, call).does;
    if (!does.may_trap && !does.barrier && !does.reads_anything && !does.touches.count)
        return true;
    return (call->type->kind == TYPE_REAL || call->type->kind == TYPE_COMPLEX) &&
           (effects_calls_library(unit, call, LIBRARY_PLAIN) ||
            effects_calls_library(unit, call, LIBRARY_TOTAL));
}

/* Whether the node cannot trap once its operands are known. Without pointers, an element is
 * located by its subscripts, which the build may check. */
static bool node_is_safe(const Unit *unit, const Expr *expr, bool is_located)
{
    switch (expr->kind) {
    case EXPR_VARIABLE:
        return !expr->as.symbol->may_be_absent && !expr->type->is_volatile &&
               (is_located || (!expr->as.symbol->is_indirect && !has_deferred_shape(expr->type)));
    case EXPR_MEMBER:
        return !expr->as.member.is_indirect && !expr->type->is_volatile &&
               (is_located ||
                (!expr->as.member.through_pointer && !has_deferred_shape(expr->type)));
    case EXPR_ELEMENT:
        return is_located && unit->rules.has_pointers;
    case EXPR_UNARY:
    case EXPR_BINARY:
        return expr->as.op == OP_DEREFERENCE ? is_located : operator_is_safe(unit, expr);
    case EXPR_CALL:
        return call_is_safe(unit, expr);
    case EXPR_CONVERT:
        return expr->type->kind != TYPE_INTEGER || expr->operands.items[0]->type->kind != TYPE_REAL;
    case EXPR_INTRINSIC:
        return expr->as.intrinsic < INTRINSIC_AWAIT;
    case EXPR_ASSIGN:
    case EXPR_OPAQUE:
        return false;
    case EXPR_INTEGER:
    case EXPR_LITERAL:
    case EXPR_CONDITIONAL:
    case EXPR_PAREN:
    case EXPR_RANGE:
    case EXPR_ABSENT:
    case EXPR_MACRO:
        return true;
    }
    UNREACHABLE();
}

bool speculation_only_locates(const Expr *expr, bool is_located, int operand)
{
    if ((expr->kind == EXPR_INTRINSIC && expr->as.intrinsic == INTRINSIC_DISJOINT) ||
        (expr->kind == EXPR_UNARY && expr->as.op == OP_ADDRESS))
        return true;
    if (expr->kind == EXPR_PAREN || expr->kind == EXPR_MACRO)
        return is_located;
    return is_located && operand == 0 && expr->operands.items[0]->type->kind != TYPE_POINTER;
}

/* `is_corner`: it is part of an INTRINSIC_DISJOINT, whose elements are printed so that no library
 * checks their subscripts. The user's own &v[i] of a std::vector is checked. */
static bool is_safe(const Speculation *speculation, const Expr *expr, bool is_located,
                    bool is_corner)
{
    if (speculation->is_evaluated && speculation->is_evaluated(expr, speculation->context))
        return true;
    bool is = node_is_safe(speculation->unit, expr, is_located && is_corner);
    is_corner |= expr->kind == EXPR_INTRINSIC && expr->as.intrinsic == INTRINSIC_DISJOINT;
    for (int i = 0; is && i < expr->operands.count; i++)
        is = is_safe(speculation, expr->operands.items[i],
                     speculation_only_locates(expr, is_located, i), is_corner);
    return is;
}

bool can_speculate_given(const Unit *unit, const Expr *expr, IsEvaluated *is_evaluated,
                         const void *context)
{
    return is_safe(&(Speculation){unit, is_evaluated, context}, expr, false, false);
}

bool can_speculate(const Unit *unit, const Expr *expr)
{
    return can_speculate_given(unit, expr, NULL, NULL);
}

static const Expr *widen(Arena *arena, const Expr *expr, const Type *type)
{
    const Expr *bare = expr_strip(expr), *const *operands = bare->operands.items;
    const bool is_binary = bare->kind == EXPR_BINARY && bare->as.op <= OP_DIVIDE;
    const bool is_extreme = bare->kind == EXPR_INTRINSIC && bare->as.intrinsic <= INTRINSIC_MAX;
    if (expr->kind == EXPR_MACRO || bare->type->kind != TYPE_INTEGER || bare->type->is_unsigned ||
        (!is_binary && !is_extreme))
        return build_convert(arena, type, expr);
    const Expr *left = widen(arena, operands[0], type), *right = operands[1];
    if (is_extreme || right->operands.count || right->type->is_unsigned)
        right = widen(arena, right, type);
    return is_binary ? build_binary(arena, bare->as.op, left, right)
                     : build_intrinsic(arena, bare->as.intrinsic, left, right);
}

const Expr *speculation_widen(const Unit *unit, const Expr *expr, const Type *type)
{
    return can_speculate(unit, expr) ? expr : widen(unit->arena, expr, type);
}
