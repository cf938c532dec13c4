/* Integer expressions and conditions as isl functions and sets. */
#include "base/diag.h"
#include "effects/effects.h"
#include "il/build.h"
#include "model/build/builder.h"

#include <string.h>

const ModelLoop *affine_loop_of(const Builder *builder, const Symbol *counter)
{
    const ModelLoop *loop = builder->place.loop;
    while (loop && loop->counter != counter)
        loop = loop->outer;
    return loop;
}

static bool is_lvalue(const Expr *expr)
{
    return expr->kind == EXPR_VARIABLE || expr->kind == EXPR_ELEMENT || expr->kind == EXPR_MEMBER ||
           (expr->kind == EXPR_UNARY && expr->as.op == OP_DEREFERENCE);
}

/* A first guess, which lets m->rows be a size while m->value[i] is written. alias_check verifies
 * it. */
static bool may_be_same(const Expr *read, const Expr *written)
{
    if (expr_root(read) != expr_root(written))
        return false;
    if (written->kind == EXPR_VARIABLE || !type_is_scalar(written->type))
        return true;
    if (!type_equal(read->type, written->type))
        return false;
    const Expr *array =
        written->kind == EXPR_ELEMENT ? expr_strip(written->operands.items[0]) : written;
    if (read->kind == EXPR_MEMBER && array->kind == EXPR_MEMBER &&
        array->type->kind == TYPE_POINTER && array != written)
        return false;
    return read->kind != EXPR_MEMBER || written->kind != EXPR_MEMBER ||
           strcmp(read->as.member.name, written->as.member.name) == 0;
}

static bool is_made_of_invariants(const Builder *builder, const Expr *expr, bool allows_counters)
{
    if (allows_counters && expr->kind == EXPR_VARIABLE && affine_loop_of(builder, expr->as.symbol))
        return true;
    if (expr->kind == EXPR_ASSIGN || (expr->kind == EXPR_UNARY && operator_steps(expr->as.op)))
        return false;
    if (expr->kind == EXPR_CALL && !call_is_pure(builder->unit, expr))
        return false;
    if (is_lvalue(expr)) {
        for (int i = 0; i < builder->targets.count; i++)
            if (may_be_same(expr, builder->targets.items[i]))
                return false;
        allows_counters = false;
    }
    bool takes_address = expr->kind == EXPR_UNARY && expr->as.op == OP_ADDRESS;
    if (takes_address && expr_strip(expr->operands.items[0])->kind == EXPR_ELEMENT)
        expr = expr_strip(expr->operands.items[0]);
    for (int i = 0; i < expr->operands.count; i++)
        if (!is_made_of_invariants(builder, expr->operands.items[i], allows_counters))
            return false;
    return true;
}

bool affine_is_invariant(const Builder *builder, const Expr *expr)
{
    return is_made_of_invariants(builder, expr, false);
}

bool affine_is_index(const Builder *builder, const Expr *expr)
{
    return is_made_of_invariants(builder, expr, true);
}

/* Whether the expression can be a size (an isl parameter): new code will evaluate it ahead of the
 * nest. */
static bool is_size(const Builder *builder, const Expr *expr)
{
    if (!affine_is_invariant(builder, expr) || !effects_expr_is_pure(builder->unit, expr))
        return false;
    return builder->place.is_certain || can_speculate(builder->unit, expr) ||
           builder_find_size(builder->model, expr);
}

static bool is_positive_constant(const Expr *expr, int64_t most)
{
    int64_t value = 0;
    return expr_current_value(expr, &value) && value > 0 && value <= most;
}

/* The operand of a product that is the constant factor, or NULL. */
static const Expr *factor_of(const Builder *builder, const Expr *product)
{
    int64_t value = 0;
    for (int i = 0; i < 2; i++)
        if (expr_constant(product->operands.items[i], &value))
            return product->operands.items[i];
    for (int i = 0; i < 2 && !affine_is_invariant(builder, product); i++)
        if (expr_current_value(product->operands.items[i], &value))
            return product->operands.items[i];
    return NULL;
}

static bool is_affine_binary(const Builder *builder, const Expr *expr)
{
    const Expr *left = expr->operands.items[0], *right = expr->operands.items[1];
    Operator op = expr->as.op;
    if (!affine_is_value(builder, left) || !affine_is_value(builder, right))
        return false;
    if (op == OP_MULTIPLY)
        return factor_of(builder, expr) != NULL;
    if (op == OP_DIVIDE || op == OP_REMAINDER)
        return is_positive_constant(right, INT32_MAX);
    if (op == OP_SHIFT_LEFT || op == OP_SHIFT_RIGHT)
        return is_positive_constant(right, 30);
    int64_t mask = 0;
    if (op == OP_BIT_AND)
        return expr_constant(right, &mask) && mask > 0 && mask < INT32_MAX && !(mask & (mask + 1));
    return op == OP_ADD || op == OP_SUBTRACT;
}

/* A macro that names a constant or a variable is a size of its own, so that its name survives. */
static bool is_name(const Builder *builder, const Expr *macro)
{
    int64_t value = 0;
    return (expr_variable(macro) || expr_current_value(macro, &value) ||
            is_lvalue(expr_strip(macro))) &&
           is_size(builder, macro);
}

/* Whether the node is affine in its operands, as opposed to being a size. */
static bool has_structure(const Builder *builder, const Expr *expr)
{
    const Expr *const *operands = expr->operands.items;
    switch (expr->kind) {
    case EXPR_VARIABLE:
        return affine_loop_of(builder, expr->as.symbol) != NULL;
    case EXPR_MACRO:
        return !is_name(builder, expr) && affine_is_value(builder, operands[0]);
    case EXPR_PAREN:
    case EXPR_CONVERT:
        return affine_is_value(builder, operands[0]);
    case EXPR_UNARY:
        return (expr->as.op == OP_NEGATE || expr->as.op == OP_PLUS) &&
               affine_is_value(builder, operands[0]);
    case EXPR_BINARY:
        return is_affine_binary(builder, expr);
    case EXPR_CONDITIONAL:
        return affine_is_condition(builder, operands[0]) && affine_is_value(builder, operands[1]) &&
               affine_is_value(builder, operands[2]);
    case EXPR_INTRINSIC:
        return expr->as.intrinsic <= INTRINSIC_FLOOR_DIVIDE &&
               affine_is_value(builder, operands[0]) && affine_is_value(builder, operands[1]);
    case EXPR_INTEGER:
    case EXPR_LITERAL:
    case EXPR_ELEMENT:
    case EXPR_MEMBER:
    case EXPR_ASSIGN:
    case EXPR_CALL:
    case EXPR_RANGE:
    case EXPR_ABSENT:
    case EXPR_OPAQUE:
        return false;
    }
    UNREACHABLE();
}

bool affine_is_value(const Builder *builder, const Expr *expr)
{
    return expr->type->kind == TYPE_INTEGER && expr->type->size <= 8 &&
           (has_structure(builder, expr) || is_size(builder, expr));
}

static bool is_affine_comparison(const Builder *builder, const Expr *expr)
{
    return expr->kind == EXPR_BINARY && operator_compares(expr->as.op) &&
           affine_is_value(builder, expr->operands.items[0]) &&
           affine_is_value(builder, expr->operands.items[1]);
}

/* (i < n) & (i < m) is a conjunction too, though it evaluates both sides. */
static bool joins_truths(const Expr *expr)
{
    bool joins =
        expr->kind == EXPR_BINARY && (expr->as.op == OP_BIT_AND || expr->as.op == OP_BIT_OR);
    for (int i = 0; joins && i < 2; i++)
        joins = expr->operands.items[i]->type->kind == TYPE_BOOLEAN ||
                joins_truths(expr_strip(expr->operands.items[i]));
    return joins;
}

static bool is_connective(const Expr *expr)
{
    return (expr->kind == EXPR_BINARY && (expr->as.op == OP_AND || expr->as.op == OP_OR)) ||
           joins_truths(expr) || (expr->kind == EXPR_UNARY && expr->as.op == OP_NOT) ||
           expr->kind == EXPR_PAREN ||
           (expr->kind == EXPR_MACRO && expr_strip(expr)->operands.count > 0);
}

bool affine_is_condition(const Builder *builder, const Expr *expr)
{
    if (!is_connective(expr))
        return is_affine_comparison(builder, expr) || affine_is_value(builder, expr) ||
               (type_is_scalar(expr->type) && is_size(builder, expr));
    for (int i = 0; i < expr->operands.count; i++)
        if (!affine_is_condition(builder, expr->operands.items[i]))
            return false;
    return true;
}

bool affine_may_wrap(const Builder *builder, const Type *type)
{
    return type->is_unsigned || type->size < type_int.size ||
           builder->unit->rules.signed_overflow_wraps;
}

static int64_t greatest_of(const Type *type)
{
    int bits = 8 * type->size - (type->is_unsigned ? 0 : 1);
    return bits >= 63 ? INT64_MAX : (INT64_C(1) << bits) - 1;
}

isl_pw_aff *affine_fit(Builder *builder, isl_pw_aff *value, const Type *type)
{
    int64_t most = greatest_of(type);
    isl_set *fits = poly_within(isl_pw_aff_copy(value),
                                type->is_unsigned ? 0 : -most - (most < INT64_MAX), most);
    builder->wraps = isl_set_union(affine_take_wraps(builder), isl_set_complement(fits));
    return value;
}

isl_set *affine_take_wraps(Builder *builder)
{
    isl_set *wraps = g_steal_pointer(&builder->wraps);
    return wraps ? wraps : isl_set_empty(isl_set_get_space(builder->place.domain));
}

void affine_settle(Builder *builder)
{
    if (builder->wraps)
        builder_exclude(builder, isl_set_intersect(affine_take_wraps(builder),
                                                   isl_set_copy(builder->place.domain)));
}

/* The value of an expression that is converted to a type. */
static isl_pw_aff *value_as(Builder *builder, const Expr *expr, const Type *type)
{
    const Type *own = expr->type;
    bool holds_all = own->is_unsigned == type->is_unsigned
                         ? own->size <= type->size
                         : own->is_unsigned && own->size < type->size;
    isl_pw_aff *value = affine_value(builder, expr);
    return holds_all ? value : affine_fit(builder, value, type);
}

static void bound_size(NestModel *model, const Size *size, bool is_flag)
{
    isl_pw_aff *value = model_size_on(size, model->known);
    const Type *type = size->expr->type;
    int64_t most = is_flag ? 1 : greatest_of(type);
    isl_set *range = most < INT32_MAX
                         ? poly_within(value, is_flag || type->is_unsigned ? 0 : -most - 1, most)
                         : isl_pw_aff_nonneg_set(value);
    model->context = isl_set_intersect(model->context, isl_set_copy(range));
    model->known = isl_set_intersect(model->known, range);
}

static const Expr *object_of(const Expr *size)
{
    size = expr_strip(size);
    return size->kind == EXPR_MEMBER && !size->as.member.is_indirect ? size->operands.items[0]
                                                                     : NULL;
}

/* A member can be read wherever another of its object can, and sizes are tested in their order. */
static bool has_earlier_sibling(const NestModel *model, const Size *size)
{
    const Expr *object = object_of(size->expr);
    for (int i = 0; object && model->sizes.items[i] != size; i++) {
        const Size *other = model->sizes.items[i];
        if (other->is_used && object_of(other->expr) && expr_equal(object_of(other->expr), object))
            return true;
    }
    return false;
}

static isl_pw_aff *use_size(Builder *builder, const Expr *expr, bool is_flag)
{
    NestModel *model = builder->model;
    bool is_new = !builder_find_size(model, expr);
    Size *size = model_size(model, expr);
    if (is_new) {
        size->is_flag = is_flag;
        size->is_counter = symbol_list_has(&builder->enclosing, expr_variable(expr));
        if (is_flag || expr->type->is_unsigned || expr->type->size < type_int.size)
            bound_size(model, size, is_flag);
    }
    if (!builder->is_outside)
        size->is_extent_only = builder->is_in_range && (size->is_extent_only || !size->is_used);
    if (!size->is_used && !builder->is_outside) {
        size->is_used = true;
        if (!can_speculate(builder->unit, expr) && !has_earlier_sibling(model, size))
            size->evaluated =
                model_keep_set(model, isl_set_params(isl_set_copy(builder->place.domain)));
        Position place = builder->place;
        builder->place = (Position){.is_certain = true, .stmt = place.stmt};
        builder->place.domain =
            model_keep_set(model, isl_set_from_params(isl_set_params(isl_set_copy(place.domain))));
        isl_set *wraps = g_steal_pointer(&builder->wraps);
        access_add_reads(builder, expr);
        builder->wraps = wraps;
        builder->place = place;
    }
    return model_size_on(size, builder->place.domain);
}

int64_t affine_pin(Builder *builder, const Expr *expr)
{
    int64_t value = 0;
    if (expr_constant(expr, &value))
        return value;
    bool is_known = expr_current_value(expr, &value);
    ASSERT(is_known);
    isl_set *differs = isl_pw_aff_non_zero_set(poly_offset(affine_value(builder, expr), -value));
    builder->wraps = isl_set_union(affine_take_wraps(builder), differs);
    return value;
}

static isl_pw_aff *product_value(Builder *builder, const Expr *expr)
{
    const Expr *factor = factor_of(builder, expr);
    const Expr *other = expr->operands.items[factor == expr->operands.items[0]];
    int64_t scale = affine_pin(builder, factor);
    return poly_scale(value_as(builder, other, expr->type), scale);
}

static isl_pw_aff *binary_value(Builder *builder, const Expr *expr)
{
    Operator op = expr->as.op;
    if (op == OP_MULTIPLY)
        return product_value(builder, expr);
    isl_pw_aff *left = value_as(builder, expr->operands.items[0], expr->type);
    const Expr *term = expr->operands.items[1];
    if ((op == OP_ADD || op == OP_SUBTRACT) && term->kind == EXPR_INTEGER &&
        term->as.integer >= 0 && term->as.integer <= INT8_MAX)
        return poly_offset(left, op == OP_ADD ? term->as.integer : -term->as.integer);
    if (op == OP_ADD || op == OP_SUBTRACT) {
        isl_pw_aff *right = value_as(builder, expr->operands.items[1], expr->type);
        return op == OP_ADD ? isl_pw_aff_add(left, right) : isl_pw_aff_sub(left, right);
    }
    int64_t right = affine_pin(builder, expr->operands.items[1]);
    if (op == OP_SHIFT_LEFT)
        return poly_scale(left, INT64_C(1) << right);
    if (op == OP_SHIFT_RIGHT)
        return poly_floor_divide(left, INT64_C(1) << right);
    if (op == OP_BIT_AND)
        return isl_pw_aff_mod_val(left, isl_val_int_from_si(builder->model->isl, right + 1));
    isl_pw_aff *divisor = poly_constant(builder->place.domain, right);
    return op == OP_DIVIDE ? isl_pw_aff_tdiv_q(left, divisor) : isl_pw_aff_tdiv_r(left, divisor);
}

static isl_pw_aff *intrinsic_value(Builder *builder, const Expr *expr)
{
    isl_pw_aff *left = value_as(builder, expr->operands.items[0], expr->type);
    if (expr->as.intrinsic == INTRINSIC_FLOOR_DIVIDE)
        return poly_floor_divide(left, affine_pin(builder, expr->operands.items[1]));
    isl_pw_aff *right = value_as(builder, expr->operands.items[1], expr->type);
    return expr->as.intrinsic == INTRINSIC_MIN ? isl_pw_aff_min(left, right)
                                               : isl_pw_aff_max(left, right);
}

/* Narrows the place to where a condition holds, for an operand that is evaluated only there.
 * Returns the domain to restore. */
static isl_set *narrow(Builder *builder, __isl_take isl_set *condition)
{
    isl_set *domain = builder->place.domain;
    builder->place.domain =
        model_keep_set(builder->model, isl_set_intersect(isl_set_copy(domain), condition));
    return domain;
}

static isl_pw_aff *value_where(Builder *builder, const Expr *expr, const Type *type, isl_set *where)
{
    isl_set *domain = narrow(builder, isl_set_copy(where));
    isl_pw_aff *value = value_as(builder, expr, type);
    builder->place.domain = domain;
    return isl_pw_aff_intersect_domain(value, where);
}

static isl_pw_aff *conditional_value(Builder *builder, const Expr *expr)
{
    isl_set *holds = affine_condition(builder, expr->operands.items[0]);
    isl_pw_aff *then =
        value_where(builder, expr->operands.items[1], expr->type, isl_set_copy(holds));
    return isl_pw_aff_union_add(
        then, value_where(builder, expr->operands.items[2], expr->type, isl_set_complement(holds)));
}

isl_pw_aff *affine_value(Builder *builder, const Expr *expr)
{
    int64_t constant = 0;
    if (expr_constant(expr, &constant))
        return poly_constant(builder->place.domain, constant);
    if (!has_structure(builder, expr))
        return use_size(builder, expr, false);
    if (expr->kind == EXPR_VARIABLE)
        return poly_dimension(builder->place.domain,
                              affine_loop_of(builder, expr->as.symbol)->depth);
    if (expr->kind == EXPR_CONDITIONAL)
        return conditional_value(builder, expr);
    if (expr->kind == EXPR_INTRINSIC)
        return intrinsic_value(builder, expr);
    bool negates = expr->kind == EXPR_UNARY && expr->as.op == OP_NEGATE;
    if (expr->kind != EXPR_BINARY && !negates)
        return value_as(builder, expr->operands.items[0], expr->type);
    isl_pw_aff *value = negates ? isl_pw_aff_neg(affine_value(builder, expr->operands.items[0]))
                                : binary_value(builder, expr);
    return affine_may_wrap(builder, expr->type) ? affine_fit(builder, value, expr->type) : value;
}

static bool is_extreme(const Expr *expr, Intrinsic which)
{
    return expr->kind == EXPR_INTRINSIC && expr->as.intrinsic == which;
}

/* low < high, or low <= high. A minimum on the right is a conjunction, which keeps the set convex.
 */
static isl_set *ordered(Builder *builder, const Expr *low, const Expr *high, const Type *type,
                        bool is_strict)
{
    bool splits_low = is_extreme(low, INTRINSIC_MAX) && type_equal(low->type, type);
    if (splits_low || (is_extreme(high, INTRINSIC_MIN) && type_equal(high->type, type))) {
        const Expr *const *parts = (splits_low ? low : high)->operands.items;
        isl_set *first = ordered(builder, splits_low ? parts[0] : low, splits_low ? high : parts[0],
                                 type, is_strict);
        return isl_set_intersect(first, ordered(builder, splits_low ? parts[1] : low,
                                                splits_low ? high : parts[1], type, is_strict));
    }
    isl_pw_aff *left = value_as(builder, low, type), *right = value_as(builder, high, type);
    return is_strict ? isl_pw_aff_lt_set(left, right) : isl_pw_aff_le_set(left, right);
}

static isl_set *comparison(Builder *builder, const Expr *expr)
{
    const Expr *left = expr->operands.items[0], *right = expr->operands.items[1];
    const Type *type = type_common(left->type, right->type);
    Operator op = expr->as.op;
    if (op == OP_LESS || op == OP_LESS_EQUAL)
        return ordered(builder, left, right, type, op == OP_LESS);
    if (op == OP_GREATER || op == OP_GREATER_EQUAL)
        return ordered(builder, right, left, type, op == OP_GREATER);
    isl_pw_aff *a = value_as(builder, left, type), *b = value_as(builder, right, type);
    return op == OP_EQUAL ? isl_pw_aff_eq_set(a, b) : isl_pw_aff_ne_set(a, b);
}

static isl_set *connect(Builder *builder, const Expr *expr)
{
    isl_set *left = affine_condition(builder, expr->operands.items[0]);
    if (expr->kind != EXPR_BINARY)
        return expr->kind == EXPR_UNARY ? isl_set_complement(left) : left;
    bool is_and = expr->as.op == OP_AND || expr->as.op == OP_BIT_AND;
    g_autoptr(isl_set) goes_on =
        is_and ? isl_set_copy(left) : isl_set_complement(isl_set_copy(left));
    isl_set *earlier = affine_take_wraps(builder);
    isl_set *domain = narrow(builder, isl_set_copy(goes_on));
    isl_set *right = affine_condition(builder, expr->operands.items[1]);
    builder->place.domain = domain;
    builder->wraps = isl_set_union(
        earlier, isl_set_intersect(affine_take_wraps(builder), isl_set_copy(goes_on)));
    return is_and ? isl_set_intersect(left, right) : isl_set_union(left, right);
}

isl_set *affine_condition(Builder *builder, const Expr *expr)
{
    if (is_connective(expr))
        return connect(builder, expr);
    if (is_affine_comparison(builder, expr))
        return comparison(builder, expr);
    bool is_comparison = expr->kind == EXPR_BINARY && operator_compares(expr->as.op);
    if (!is_comparison && affine_is_value(builder, expr))
        return isl_pw_aff_non_zero_set(affine_value(builder, expr));
    Arena *arena = builder->unit->arena;
    const Expr *flag =
        build_conditional(arena, expr, build_integer(arena, 1), build_integer(arena, 0));
    return isl_pw_aff_pos_set(use_size(builder, flag, true));
}
