/* Tidying signed integer sums. */
#include "il/linear.h"

#include "il/build.h"

typedef struct {
    const Expr *atom;
    int64_t scale;
} Term;

typedef struct {
    Arena *arena;
    VECTOR(Term) terms;
    int64_t constant;
} Sum;

static bool is_signed(const Expr *expr)
{
    return expr->type->kind == TYPE_INTEGER && !expr->type->is_unsigned;
}

static bool is_literal(const Expr *expr)
{
    return expr->kind == EXPR_INTEGER && is_signed(expr) && ABS(expr->as.integer) <= INT32_MAX;
}

static bool is_sum(const Expr *expr)
{
    if (!is_signed(expr) || (expr->kind != EXPR_BINARY && expr->kind != EXPR_UNARY))
        return false;
    for (int i = 0; i < expr->operands.count; i++)
        if (!is_signed(expr->operands.items[i]))
            return false;
    if (expr->as.op == OP_MULTIPLY)
        return is_literal(expr->operands.items[0]) || is_literal(expr->operands.items[1]);
    return expr->as.op == OP_ADD || expr->as.op == OP_SUBTRACT || expr->as.op == OP_NEGATE;
}

static void add_atom(Sum *sum, const Expr *atom, int64_t scale)
{
    for (int i = 0; i < sum->terms.count; i++)
        if (expr_equal(sum->terms.items[i].atom, atom)) {
            sum->terms.items[i].scale += scale;
            return;
        }
    VECTOR_PUSH(sum->arena, &sum->terms, (Term){atom, scale});
}

static void gather(Sum *sum, const Expr *expr, int64_t scale)
{
    const Expr *const *operands = expr->operands.items;
    if (is_literal(expr) && ABS(scale) <= INT32_MAX) {
        sum->constant += scale * expr->as.integer;
    } else if (expr->kind == EXPR_PAREN && !expr->is_verbatim) {
        gather(sum, operands[0], scale);
    } else if (!is_sum(expr) || ABS(scale) > INT32_MAX) {
        add_atom(sum, linear_tidy(sum->arena, expr), scale);
    } else if (expr->as.op == OP_MULTIPLY) {
        int side = is_literal(operands[0]) ? 0 : 1;
        gather(sum, operands[1 - side], scale * operands[side]->as.integer);
    } else {
        gather(sum, operands[0], expr->as.op == OP_NEGATE ? -scale : scale);
        if (expr->kind == EXPR_BINARY)
            gather(sum, operands[1], expr->as.op == OP_ADD ? scale : -scale);
    }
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

static const Expr *rebuild(Sum *sum, const Type *type)
{
    int lead = 0;
    while (lead < sum->terms.count && sum->terms.items[lead].scale <= 0)
        lead++;
    const Expr *result = NULL;
    if (lead < sum->terms.count) {
        result = add_term(sum->arena, type, NULL, sum->terms.items[lead]);
    } else if (sum->constant > 0) {
        result = build_integer(sum->arena, sum->constant);
        sum->constant = 0;
    }
    for (int i = 0; i < sum->terms.count; i++)
        if (i != lead && sum->terms.items[i].scale)
            result = add_term(sum->arena, type, result, sum->terms.items[i]);
    if (!result)
        return build_integer(sum->arena, sum->constant);
    if (sum->constant && result->type->size < type->size)
        result = build_convert(sum->arena, type, result);
    return build_offset(sum->arena, result, sum->constant);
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
            linear_tidy(arena, build_unary(arena, OP_NEGATE, inner->operands.items[0])),
            linear_tidy(arena, build_unary(arena, OP_NEGATE, inner->operands.items[1])));
    Sum sum = {.arena = arena};
    gather(&sum, expr, 1);
    const Expr *result = rebuild(&sum, expr->type);
    return result->type->size < expr->type->size && result->kind != EXPR_INTEGER
               ? build_convert(arena, expr->type, result)
               : result;
}

const Expr *linear_tidy(Arena *arena, const Expr *expr)
{
    return expr_map(arena, expr, tidy, arena);
}
