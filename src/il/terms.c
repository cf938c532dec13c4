/* Sums of terms. */
#include "il/terms.h"

#include "il/build.h"

/* Keeps every product of a factor and a literal far from overflow. */
enum { LARGEST_NUMBER = 1 << 24 };

static bool is_small(const Expr *expr, int64_t *value)
{
    return !expr->type->is_unsigned && expr_constant(expr, value) && *value < LARGEST_NUMBER &&
           *value > -LARGEST_NUMBER;
}

static void add_atom(const Unit *unit, Terms *terms, const Expr *atom, int64_t factor)
{
    for (int i = 0; i < terms->list.count; i++) {
        Term *term = &terms->list.items[i];
        if (!expr_equal(term->atom, atom))
            continue;
        term->factor += factor;
        if (term->factor == 0)
            *term = terms->list.items[--terms->list.count];
        return;
    }
    if (factor != 0)
        VECTOR_PUSH(unit->arena, &terms->list, (Term){atom, factor});
}

static void add(const Unit *unit, Terms *terms, const Expr *expr, int64_t factor)
{
    const Expr *const *operands = expr->operands.items;
    int64_t value = 0;
    bool is_exact = expr->type->kind == TYPE_INTEGER && !expr->type->is_unsigned &&
                    !unit->rules.signed_overflow_wraps && ABS(factor) < LARGEST_NUMBER;
    Operator op =
        is_exact && (expr->kind == EXPR_BINARY || expr->kind == EXPR_UNARY) ? expr->as.op : OP_NONE;
    if (ABS(factor) < LARGEST_NUMBER && is_small(expr, &value)) {
        terms->constant += factor * value;
    } else if (expr->kind == EXPR_PAREN) {
        add(unit, terms, operands[0], factor);
    } else if (op == OP_ADD || op == OP_SUBTRACT) {
        add(unit, terms, operands[0], factor);
        add(unit, terms, operands[1], op == OP_ADD ? factor : -factor);
    } else if (op == OP_NEGATE) {
        add(unit, terms, operands[0], -factor);
    } else if (op == OP_MULTIPLY && is_small(operands[0], &value)) {
        add(unit, terms, operands[1], factor * value);
    } else if (op == OP_MULTIPLY && is_small(operands[1], &value)) {
        add(unit, terms, operands[0], factor * value);
    } else {
        add_atom(unit, terms, expr, factor);
    }
}

Terms terms_of_difference(const Unit *unit, const Expr *left, const Expr *right)
{
    Terms terms = {0};
    if (left)
        add(unit, &terms, left, 1);
    if (right)
        add(unit, &terms, right, -1);
    return terms;
}

int64_t terms_take(Terms *terms, const Symbol *symbol)
{
    for (int i = 0; i < terms->list.count; i++) {
        Term term = terms->list.items[i];
        if (expr_variable(term.atom) == symbol) {
            terms->list.items[i] = terms->list.items[--terms->list.count];
            return term.factor;
        }
    }
    return 0;
}

void terms_negate(Terms *terms)
{
    terms->constant = -terms->constant;
    for (int i = 0; i < terms->list.count; i++)
        terms->list.items[i].factor = -terms->list.items[i].factor;
}

const Expr *terms_build(Arena *arena, const Terms *terms, const Type *type)
{
    const Expr *sum = NULL;
    int64_t constant = terms->constant;
    for (int sign = 1; sign >= -1; sign -= 2)
        for (int i = 0; i < terms->list.count; i++) {
            const Term *term = &terms->list.items[i];
            if (term->factor * sign < 0)
                continue;
            const Expr *part =
                build_product(arena, build_integer(arena, term->factor * sign),
                              type ? build_convert(arena, type, term->atom) : term->atom);
            if (!sum && sign < 0) {
                sum = build_integer(arena, constant);
                constant = 0;
            }
            sum = sum ? build_binary(arena, sign > 0 ? OP_ADD : OP_SUBTRACT, sum, part) : part;
        }
    return sum ? build_offset(arena, sum, constant) : build_integer(arena, constant);
}

bool terms_same(const Unit *unit, const Expr *a, const Expr *b)
{
    if (expr_equal(a, b))
        return true;
    if (!type_equal(a->type, b->type))
        return false;
    if (a->type->kind == TYPE_INTEGER) {
        Terms difference = terms_of_difference(unit, a, b);
        if (difference.list.count == 0)
            return difference.constant == 0;
    }
    a = expr_strip(a);
    b = expr_strip(b);
    if (a->kind != b->kind || a->operands.count != b->operands.count || !a->operands.count)
        return false;
    for (int i = 0; i < a->operands.count; i++)
        if (!terms_same(unit, a->operands.items[i], b->operands.items[i]))
            return false;
    return expr_equal(expr_with_operands(unit->arena, a, b->operands.items), b);
}
