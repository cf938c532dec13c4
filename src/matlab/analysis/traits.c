/* The traits of an expression, from those of its variables. */
#include "matlab/analysis/traits.h"

#include "matlab/analysis/builtins.h"

#include <string.h>

enum { PLAIN = VALUE_ARRAY | VALUE_REAL, CLASSES = VALUE_DOUBLE | VALUE_LOGICAL };
enum { OF_ELEMENTS = PLAIN | CLASSES | VALUE_ORDINARY | VALUE_WHOLE | VALUE_NOT_NEGATIVE };
enum { OF_TRUTH = VALUE_LOGICAL | VALUE_WHOLE | VALUE_NOT_NEGATIVE };

/* What the operands from `first` on have in common; in arithmetic a logical value is a double. */
static ValueTraits of_operands(const Known *known, const Expr *expr, int first)
{
    ValueTraits common = ~0U;
    for (int i = first; i < expr->operands.count; i++) {
        ValueTraits own = known_traits(known, expr->operands.items[i]);
        common &= own | (own & VALUE_LOGICAL ? VALUE_DOUBLE : 0);
    }
    return common & VALUE_ARRAY ? common & ~(ValueTraits)VALUE_DEFINED : 0;
}

static ValueTraits of_results(const Builtin *builtin)
{
    return (builtin->gives == GIVES_DOUBLE ? VALUE_DOUBLE : 0) |
           (builtin->gives == GIVES_LOGICAL ? VALUE_LOGICAL : 0) |
           (builtin->is_whole ? VALUE_WHOLE : 0) | (builtin->least >= 0 ? VALUE_NOT_NEGATIVE : 0);
}

static bool is_one(const Expr *expr)
{
    return expr->kind == EXPR_INTEGER && expr->as.integer == 1;
}

/* A text among the arguments would name another class. */
static ValueTraits of_filled(const Known *known, const Expr *call, const Builtin *builtin)
{
    int count = builtin_argument_count(call);
    const Expr *const *arguments = call->operands.items + (count > 0);
    if (count == 0)
        return PLAIN | VALUE_SCALAR | of_results(builtin);
    for (int i = 0; i < count; i++)
        if (!known_has(known, arguments[i], VALUE_DOUBLE) || g_str_equal(builtin->name, "eps"))
            return 0;
    return PLAIN | VALUE_ORDINARY | of_results(builtin) |
           (count == 2 && is_one(arguments[0]) ? VALUE_ROW : 0) |
           (count == 2 && is_one(arguments[1]) ? VALUE_COLUMN : 0);
}

static ValueTraits of_each(const Known *known, const Expr *call, const Builtin *builtin)
{
    ValueTraits common = of_operands(known, call, 1);
    if (!(common & VALUE_REAL))
        return common & VALUE_ARRAY;
    if (builtin->is_partial &&
        !(common & VALUE_NOT_NEGATIVE && builtin->real_from <= 0 && builtin->real_to > 1))
        return common & (VALUE_ARRAY | VALUE_DOUBLE | VALUE_SCALAR);
    ValueTraits traits = (common & (PLAIN | VALUE_SCALAR | VALUE_ORDINARY)) | of_results(builtin);
    if (builtin->gives == GIVES_SAME && !(common & VALUE_LOGICAL))
        traits |= common & VALUE_DOUBLE;
    return traits;
}

static ValueTraits of_call(const Known *known, const Expr *call)
{
    const MatlabFile *file = known->unit->details;
    const Builtin *builtin =
        known->is_open || file->has_unknown_path ? NULL : builtin_of(known->unit, call);
    int count = builtin_argument_count(call);
    if (!builtin)
        return 0;
    if (builtin->kind == BUILTIN_CONSTANT || builtin->kind == BUILTIN_RANDOM)
        return of_filled(known, call, builtin);
    if (builtin->kind == BUILTIN_SHAPE) {
        if (file->has_classes &&
            !(count > 0 && known_has(known, call->operands.items[1], VALUE_ARRAY)))
            return 0;
        bool is_scalar = count == builtin->arity &&
                         (count == 1 || known_has(known, call->operands.items[2], VALUE_SCALAR));
        return PLAIN | of_results(builtin) | (is_scalar ? VALUE_SCALAR : VALUE_ROW);
    }
    if (builtin->kind == BUILTIN_EACH && count == builtin->arity)
        return of_each(known, call, builtin);
    ValueTraits common = count > 0 ? of_operands(known, call, 1) : 0;
    if (g_str_equal(builtin->name, "linspace") && (common & VALUE_NUMBER) == VALUE_NUMBER)
        return PLAIN | VALUE_DOUBLE | VALUE_ROW | VALUE_ORDINARY;
    return common & VALUE_ARRAY;
}

static ValueTraits of_element(const Known *known, const Expr *element)
{
    ValueTraits base = known_traits(known, element->operands.items[0]);
    ValueTraits subscripts = of_operands(known, element, 1);
    bool is_scalar = element->operands.count > 1 && (subscripts & VALUE_NUMBER) == VALUE_NUMBER;
    for (int i = 1; i < element->operands.count; i++)
        is_scalar &= known_has(known, element->operands.items[i], VALUE_DOUBLE);
    return base & VALUE_ARRAY ? (base & OF_ELEMENTS) | (is_scalar ? VALUE_SCALAR : 0) : 0;
}

/* Octave takes a whole exponent beyond the range of an int for a fraction. A matrix with no
 * negative element may still have negative eigenvalues. */
static bool is_real_power(const Known *known, const Expr *power)
{
    const Expr *exponent = expr_strip(power->operands.items[1]);
    if (exponent->kind == EXPR_UNARY && exponent->as.op == OP_NEGATE)
        exponent = expr_strip(exponent->operands.items[0]);
    return exponent->kind == EXPR_INTEGER ||
           known_has(known, power->operands.items[0],
                     VALUE_NOT_NEGATIVE | (form_of(power) == FORM_POWER ? 0 : VALUE_SCALAR));
}

static ValueTraits of_arithmetic(const Known *known, const Expr *expr, const Infix *infix)
{
    ValueTraits common = of_operands(known, expr, 0);
    ValueTraits traits = common & (PLAIN | VALUE_DOUBLE | VALUE_SCALAR | VALUE_ORDINARY);
    if (infix->binding <= BIND_AND)
        return PLAIN | VALUE_SCALAR | OF_TRUTH;
    if (infix->binding <= BIND_COMPARE)
        return common ? (traits & ~(ValueTraits)VALUE_DOUBLE) | OF_TRUTH : 0;
    bool is_matrix_operator = infix->form == FORM_SOLVE || infix->op >= OP_MULTIPLY;
    if (is_matrix_operator && (traits & VALUE_SCALAR) != VALUE_SCALAR)
        traits &= ~(ValueTraits)VALUE_SCALAR;
    if (infix->op == OP_POWER) /* A ^ 0 is diagonal */
        traits &= ~(ValueTraits)VALUE_ORDINARY;
    if (infix->binding == BIND_POWER)
        return is_real_power(known, expr) ? traits : traits & ~(ValueTraits)VALUE_REAL;
    if (infix->op == OP_SUBTRACT)
        return traits | (common & VALUE_WHOLE);
    bool is_exact = infix->op == OP_ADD || infix->op == OP_MULTIPLY || infix->form == FORM_TIMES;
    return traits | (is_exact ? common & (VALUE_WHOLE | VALUE_NOT_NEGATIVE) : 0);
}

static ValueTraits of_range(const Known *known, const Expr *range)
{
    const Expr *const *parts = range->operands.items;
    ValueTraits first = known_traits(known, parts[0]), last = known_traits(known, parts[1]);
    ValueTraits step = parts[2]->kind == EXPR_ABSENT ? ~0U : known_traits(known, parts[2]);
    if (!(first & last & step & VALUE_ARRAY))
        return 0;
    return PLAIN | VALUE_ROW | VALUE_ORDINARY | (first & last & step & VALUE_DOUBLE) |
           (first & step & VALUE_WHOLE) | (first & last & VALUE_NOT_NEGATIVE);
}

static ValueTraits of_form(const Known *known, const Expr *expr)
{
    Form form = form_of(expr);
    if (form == FORM_END)
        return VALUE_NUMBER | VALUE_WHOLE | VALUE_NOT_NEGATIVE;
    if (form == FORM_MATRIX || form == FORM_ROW) {
        ValueTraits common = expr->operands.count ? OF_ELEMENTS : OF_ELEMENTS & ~VALUE_LOGICAL;
        for (int i = 0; i < expr->operands.count; i++)
            common &= known_traits(known, expr->operands.items[i]);
        return common & VALUE_ARRAY ? common : 0;
    }
    if (!form_is_transpose(expr))
        return 0;
    ValueTraits inner = known_traits(known, expr->operands.items[0]);
    return (inner & OF_ELEMENTS) | (inner & VALUE_ROW ? VALUE_COLUMN : 0) |
           (inner & VALUE_COLUMN ? VALUE_ROW : 0);
}

static ValueTraits of_unary(const Known *known, const Expr *expr)
{
    ValueTraits operand = of_operands(known, expr, 0);
    if (expr->as.op == OP_NOT)
        return operand ? (operand & (PLAIN | VALUE_SCALAR)) | OF_TRUTH : 0;
    return expr->as.op == OP_NEGATE ? operand & (VALUE_NUMBER | VALUE_WHOLE | VALUE_ORDINARY) : 0;
}

static ValueTraits of_expr(const Known *known, const Expr *expr)
{
    expr = expr_strip(expr);
    const Infix *infix = infix_of(expr);
    if (infix)
        return of_arithmetic(known, expr, infix);
    if (expr->kind == EXPR_INTEGER)
        return VALUE_NUMBER | VALUE_WHOLE | (expr->as.integer >= 0 ? VALUE_NOT_NEGATIVE : 0);
    if (expr->kind == EXPR_LITERAL && expr->type->kind == TYPE_REAL) {
        double value = g_ascii_strtod(expr->as.text, NULL);
        bool is_whole =
            !strpbrk(expr->as.text, "dD_") && value < 1e15 && value == (double)(int64_t)value;
        return VALUE_NUMBER | VALUE_NOT_NEGATIVE | (is_whole ? VALUE_WHOLE : 0);
    }
    if (expr->kind == EXPR_LITERAL)
        return expr->type->kind == TYPE_UNKNOWN ? 0 : VALUE_ARRAY;
    if (expr->kind == EXPR_VARIABLE && expr->as.symbol->kind != SYMBOL_ROUTINE)
        return known_get(known, expr->as.symbol);
    if (expr->kind == EXPR_VARIABLE || expr->kind == EXPR_CALL)
        return of_call(known, expr);
    if (expr->kind == EXPR_ELEMENT)
        return of_element(known, expr);
    if (expr->kind == EXPR_UNARY)
        return of_unary(known, expr);
    return expr->kind == EXPR_RANGE ? of_range(known, expr) : of_form(known, expr);
}

ValueTraits known_traits(const Known *known, const Expr *expr)
{
    ValueTraits traits = of_expr(known, expr);
    return traits | ((traits & VALUE_SCALAR) == VALUE_SCALAR ? VALUE_ORDINARY : 0);
}

bool known_has(const Known *known, const Expr *expr, ValueTraits wanted)
{
    return (known_traits(known, expr) & wanted) == wanted;
}
