/* isl's expressions as IL, with a bound on every value so that none can overflow. */
#include "model/render.h"

#include "base/diag.h"
#include "il/build.h"

#include <math.h>

static bool needs_long(const Type *type)
{
    return type->is_unsigned || type->size > type_int.size;
}

Renderer render_begin(NestModel *model)
{
    bool is_long = false;
    for (int i = 0; i < model->sizes.count; i++)
        is_long |= model->sizes.items[i]->is_used && needs_long(model->sizes.items[i]->expr->type);
    for (int i = 0; i < model->loops.count; i++)
        is_long |= needs_long(model->loops.items[i]->counter->type);
    return (Renderer){.model = model, .type = is_long ? &type_long : &type_int};
}

static Arena *arena_of(const Renderer *renderer)
{
    return renderer->model->site.unit->arena;
}

static Rendered constant(const Renderer *renderer, int64_t value)
{
    return (Rendered){build_integer(arena_of(renderer), value), fabs((double)value)};
}

static Rendered render_id(Renderer *renderer, isl_ast_expr *expr)
{
    g_autoptr(isl_id) id = isl_ast_expr_get_id(expr);
    const Rendered *iterator =
        renderer->iterators ? g_hash_table_lookup(renderer->iterators, id) : NULL;
    if (iterator)
        return *iterator;
    const Size *size = isl_id_get_user(id);
    if (!size)
        return constant(renderer, 0);
    if (!size->expr->type->is_unsigned)
        return (Rendered){size->expr, size->magnitude};
    renderer->relies_on_limits = true;
    return (Rendered){build_convert(arena_of(renderer), &type_long, size->expr), size->magnitude};
}

/* An operand of arithmetic whose result may be as large as `magnitude`. */
static const Expr *widened(Renderer *renderer, const Expr *operand, const Expr *other,
                           double magnitude)
{
    renderer->relies_on_limits = true;
    if (magnitude <= INT32_MAX || other->type->size > type_int.size)
        return operand;
    return build_convert(arena_of(renderer), &type_long, operand);
}

static Rendered arithmetic(Renderer *renderer, Operator op, Rendered left, Rendered right)
{
    Arena *arena = arena_of(renderer);
    double magnitude =
        op == OP_MULTIPLY ? left.magnitude * right.magnitude : left.magnitude + right.magnitude;
    if (left.expr->kind == EXPR_INTEGER)
        right.expr = widened(renderer, right.expr, left.expr, magnitude);
    else
        left.expr = widened(renderer, left.expr, right.expr, magnitude);
    if (op == OP_MULTIPLY)
        return (Rendered){build_product(arena, left.expr, right.expr), magnitude};
    if (op == OP_ADD && left.expr->kind == EXPR_UNARY && left.expr->as.op == OP_NEGATE)
        return (Rendered){build_difference(arena, right.expr, left.expr->operands.items[0]),
                          magnitude};
    return (Rendered){(op == OP_ADD ? build_sum : build_difference)(arena, left.expr, right.expr),
                      magnitude};
}

static const Expr *flag_condition(const Renderer *renderer, const Expr *expr)
{
    for (int i = 0; i < renderer->model->sizes.count; i++)
        if (renderer->model->sizes.items[i]->is_flag &&
            renderer->model->sizes.items[i]->expr == expr)
            return expr->operands.items[0];
    return NULL;
}

static bool holds(Operator op, int64_t a, int64_t b)
{
    return op == OP_EQUAL        ? a == b
           : op == OP_LESS       ? a < b
           : op == OP_LESS_EQUAL ? a <= b
           : op == OP_GREATER    ? a > b
                                 : a >= b;
}

/* Turns (c ? 1 : 0) == 1 back into c. */
static const Expr *comparison(const Renderer *renderer, Operator op, const Expr *left,
                              const Expr *right)
{
    const Expr *condition = flag_condition(renderer, left);
    if (!condition || right->kind != EXPR_INTEGER ||
        holds(op, 0, right->as.integer) == holds(op, 1, right->as.integer))
        return build_binary(arena_of(renderer), op, left, right);
    return holds(op, 1, right->as.integer) ? condition
                                           : build_unary(arena_of(renderer), OP_NOT, condition);
}

static Operator operator_of(enum isl_ast_expr_op_type type)
{
    static const Operator operators[isl_ast_expr_op_address_of + 1] = {
        [isl_ast_expr_op_and] = OP_AND,
        [isl_ast_expr_op_and_then] = OP_AND,
        [isl_ast_expr_op_or] = OP_OR,
        [isl_ast_expr_op_or_else] = OP_OR,
        [isl_ast_expr_op_add] = OP_ADD,
        [isl_ast_expr_op_sub] = OP_SUBTRACT,
        [isl_ast_expr_op_mul] = OP_MULTIPLY,
        [isl_ast_expr_op_div] = OP_DIVIDE,
        [isl_ast_expr_op_pdiv_q] = OP_DIVIDE,
        [isl_ast_expr_op_pdiv_r] = OP_REMAINDER,
        [isl_ast_expr_op_zdiv_r] = OP_REMAINDER,
        [isl_ast_expr_op_eq] = OP_EQUAL,
        [isl_ast_expr_op_le] = OP_LESS_EQUAL,
        [isl_ast_expr_op_lt] = OP_LESS,
        [isl_ast_expr_op_ge] = OP_GREATER_EQUAL,
        [isl_ast_expr_op_gt] = OP_GREATER,
    };
    return operators[type];
}

static Rendered render_binary(Renderer *renderer, enum isl_ast_expr_op_type type, Rendered left,
                              Rendered right)
{
    Arena *arena = arena_of(renderer);
    Operator op = operator_of(type);
    if (op == OP_ADD || op == OP_SUBTRACT || op == OP_MULTIPLY)
        return arithmetic(renderer, op, left, right);
    if (operator_compares(op))
        return (Rendered){comparison(renderer, op, left.expr, right.expr), 1};
    if (op == OP_AND || op == OP_OR) {
        const Expr *a = left.expr->kind == EXPR_INTEGER
                            ? build_boolean(arena, left.expr->as.integer)
                            : left.expr;
        const Expr *b = right.expr->kind == EXPR_INTEGER
                            ? build_boolean(arena, right.expr->as.integer)
                            : right.expr;
        return (Rendered){build_binary(arena, op, a, b), 1};
    }
    if (op == OP_REMAINDER)
        return (Rendered){build_binary(arena, op, left.expr, right.expr), right.magnitude};
    double quotient = left.magnitude / MAX(right.magnitude, 1) + 1;
    if (op == OP_DIVIDE)
        return (Rendered){build_binary(arena, op, left.expr, right.expr), quotient};
    ASSERT(type == isl_ast_expr_op_fdiv_q);
    left.expr = widened(renderer, left.expr, right.expr, left.magnitude + right.magnitude);
    return (Rendered){build_intrinsic(arena, INTRINSIC_FLOOR_DIVIDE, left.expr, right.expr),
                      quotient};
}

static Rendered render_extreme(Renderer *renderer, isl_ast_expr *expr,
                               Rendered (*render)(Renderer *, isl_ast_expr *))
{
    Intrinsic which =
        isl_ast_expr_op_get_type(expr) == isl_ast_expr_op_min ? INTRINSIC_MIN : INTRINSIC_MAX;
    Rendered result = render(renderer, isl_ast_expr_op_get_arg(expr, 0));
    for (int i = 1; i < isl_ast_expr_op_get_n_arg(expr); i++) {
        Rendered next = render(renderer, isl_ast_expr_op_get_arg(expr, i));
        result.expr = build_intrinsic(arena_of(renderer), which, result.expr, next.expr);
        result.magnitude = MAX(result.magnitude, next.magnitude);
    }
    return result;
}

static Rendered render_operation(Renderer *renderer, isl_ast_expr *expr)
{
    Arena *arena = arena_of(renderer);
    enum isl_ast_expr_op_type type = isl_ast_expr_op_get_type(expr);
    if (type == isl_ast_expr_op_min || type == isl_ast_expr_op_max)
        return render_extreme(renderer, expr, render_expr);
    Rendered first = render_expr(renderer, isl_ast_expr_op_get_arg(expr, 0));
    if (type == isl_ast_expr_op_minus) {
        renderer->relies_on_limits = true;
        bool is_negated = first.expr->kind == EXPR_UNARY && first.expr->as.op == OP_NEGATE;
        return (Rendered){is_negated ? first.expr->operands.items[0]
                                     : build_unary(arena, OP_NEGATE, first.expr),
                          first.magnitude};
    }
    Rendered second = render_expr(renderer, isl_ast_expr_op_get_arg(expr, 1));
    if (type != isl_ast_expr_op_cond && type != isl_ast_expr_op_select)
        return render_binary(renderer, type, first, second);
    Rendered third = render_expr(renderer, isl_ast_expr_op_get_arg(expr, 2));
    return (Rendered){build_conditional(arena, first.expr, second.expr, third.expr),
                      MAX(second.magnitude, third.magnitude)};
}

Rendered render_expr(Renderer *renderer, isl_ast_expr *expr)
{
    g_autoptr(isl_ast_expr) owned = expr;
    int64_t value = 0;
    switch (isl_ast_expr_get_type(owned)) {
    case isl_ast_expr_op:
        return render_operation(renderer, owned);
    case isl_ast_expr_id:
        return render_id(renderer, owned);
    case isl_ast_expr_int:
        if (!poly_integer(isl_ast_expr_get_val(owned), &value))
            isl_ctx_set_error(renderer->model->isl, isl_error_quota);
        break;
    case isl_ast_expr_error:
        isl_ctx_set_error(renderer->model->isl, isl_error_quota);
        break;
    }
    return constant(renderer, value);
}

Rendered render_successor(Renderer *renderer, isl_ast_expr *expr)
{
    g_autoptr(isl_ast_expr) owned = expr;
    if (isl_ast_expr_get_type(owned) == isl_ast_expr_op &&
        isl_ast_expr_op_get_type(owned) == isl_ast_expr_op_min)
        return render_extreme(renderer, owned, render_successor);
    return arithmetic(renderer, OP_ADD, render_expr(renderer, isl_ast_expr_copy(owned)),
                      constant(renderer, 1));
}

const Expr *render_value(NestModel *model, isl_pw_aff *value, isl_set *context)
{
    Renderer renderer = render_begin(model);
    isl_set *aligned = isl_set_align_params(isl_set_copy(context), isl_pw_aff_get_space(value));
    g_autoptr(isl_ast_build) build = isl_ast_build_from_context(aligned);
    value = isl_pw_aff_coalesce(isl_pw_aff_gist_params(value, isl_set_copy(context)));
    if (isl_pw_aff_n_piece(value) == 0)
        value = isl_pw_aff_union_add(value, poly_constant(context, 0));
    return render_expr(&renderer, isl_ast_build_expr_from_pw_aff(build, value)).expr;
}

const Expr *render_condition(NestModel *model, isl_set *set, isl_set *context)
{
    Renderer renderer = render_begin(model);
    isl_set *aligned = isl_set_align_params(isl_set_copy(context), isl_set_get_space(set));
    set = isl_set_align_params(set, isl_set_get_space(aligned));
    g_autoptr(isl_ast_build) build = isl_ast_build_from_context(aligned);
    set = isl_set_coalesce(isl_set_gist(set, isl_set_copy(context)));
    const Expr *condition = render_expr(&renderer, isl_ast_build_expr_from_set(build, set)).expr;
    return condition->kind == EXPR_INTEGER
               ? build_boolean(model->site.unit->arena, condition->as.integer)
               : condition;
}
