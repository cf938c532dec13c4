/* Rewrites an expression on scalars into one on all lanes. */
#include "matlab/vectorizer/lanes.h"

#include <float.h>
#include <math.h>
#include <string.h>

static const Expr *count_along(const Lanes *lanes, int dimension)
{
    if (lanes->mask)
        return code_call(lanes->arena, "nnz", EXPRS(lanes->mask));
    return code_call(lanes->arena, "numel",
                     EXPRS(build_variable(lanes->arena, lanes->loops[dimension]->counter)));
}

ExprList lanes_size(const Lanes *lanes, Spread spread)
{
    ExprList size = {0};
    for (int i = 0; i < 2 || spread >> i; i++)
        VECTOR_PUSH(lanes->arena, &size,
                    spread >> i & 1 ? count_along(lanes, i) : build_integer(lanes->arena, 1));
    return size;
}

const Expr *lanes_expand(Lanes *lanes, Value value, Spread spread)
{
    int64_t constant = 0;
    if ((spread & ~value.spread) == 0)
        return value.expr;
    ExprList size = lanes_size(lanes, spread & ~value.spread), arguments = {0};
    if (value.expr->kind == EXPR_INTEGER && code_is_integer(value.expr, &constant) &&
        (constant == 0 || constant == 1))
        return code_call(lanes->arena, constant ? "ones" : "zeros", size);
    VECTOR_PUSH(lanes->arena, &arguments, value.expr);
    for (int i = 0; i < size.count; i++)
        VECTOR_PUSH(lanes->arena, &arguments, size.items[i]);
    return code_call(lanes->arena, "repmat", arguments);
}

static const Expr *transpose(Arena *arena, const Expr *expr)
{
    return form_of(expr) == FORM_TRANSPOSE ? expr->operands.items[0]
                                           : code_form(arena, FORM_TRANSPOSE, EXPRS(expr));
}

static const Expr *reshape_along(Arena *arena, const Expr *expr, Spread spread)
{
    ExprList arguments = {0};
    VECTOR_PUSH(arena, &arguments, expr);
    for (int i = 0; i < 2 || spread >> i; i++)
        VECTOR_PUSH(arena, &arguments, code_literal(arena, spread >> i & 1 ? "[]" : "1"));
    return code_call(arena, "reshape", arguments);
}

const Expr *lanes_column(Lanes *lanes, const Expr *expr)
{
    Arena *arena = lanes->arena;
    const Expr *all = lanes_expand(lanes, lanes_value(lanes, expr), lanes_all(lanes));
    if (lanes->is_flat)
        return all;
    all = lanes->count == 2
              ? transpose(arena, all)
              : code_call(arena, "permute", EXPRS(all, code_literal(arena, "[3, 2, 1]")));
    return reshape_along(arena, all, 1);
}

/* Whether the subscripts select a block, each along a dimension of its own. */
static bool is_block(const Lanes *lanes, const Expr *element)
{
    Spread seen = 0;
    for (int i = 1; i < element->operands.count; i++) {
        Spread own = lanes_spread(lanes, element->operands.items[i]);
        if (own & (seen | (own - 1)))
            return false;
        seen |= own;
    }
    return true;
}

/* Moves a block's dimensions from the order of its subscripts to that of the lanes, or back. */
static const Expr *turn(const Lanes *lanes, const Expr *block, const Expr *element,
                        const char *function)
{
    int rank = MAX(MAX(element->operands.count - 1, lanes->is_flat ? 1 : lanes->count), 2);
    int *order = ARENA_ARRAY(lanes->arena, int, rank), spare = 0;
    bool is_turned = false;
    for (int i = 1; i < element->operands.count; i++) {
        Spread own = lanes_spread(lanes, element->operands.items[i]);
        if (own)
            order[__builtin_ctz(own)] = i;
        is_turned |= own && __builtin_ctz(own) != i - 1;
    }
    if (!is_turned || rank == 2)
        return is_turned ? transpose(lanes->arena, block) : block;
    ExprList places = {0};
    for (int i = 0; i < rank; i++) {
        spare += !order[i];
        while (!order[i] && spare < element->operands.count &&
               lanes_spread(lanes, element->operands.items[spare]))
            spare++;
        VECTOR_PUSH(lanes->arena, &places,
                    build_integer(lanes->arena, order[i] ? order[i] : spare));
    }
    return code_call(lanes->arena, function,
                     EXPRS(block, code_row(lanes->arena, FORM_MATRIX, places)));
}

const Expr *lanes_arrange(Lanes *lanes, const Expr *value, const Expr *element)
{
    if (is_block(lanes, element))
        return element->operands.count > 2 ? turn(lanes, value, element, "ipermute") : value;
    lanes_require_inside(lanes, element);
    return value;
}

static Value refuse_value(Lanes *lanes, const Expr *expr, const char *code, const char *why)
{
    lanes_refuse(lanes, expr->span, code, "'%s' %s", lanes_describe(lanes, expr), why);
    return (Value){expr, 0};
}

Value lanes_target(Lanes *lanes, const Expr *element)
{
    Arena *arena = lanes->arena;
    const Expr *array = element->operands.items[0];
    Spread spread = lanes_spread(lanes, element);
    bool is_plain = element->operands.count == 2 || is_block(lanes, element);
    ExprList parts = {0};
    if (!lanes_is_place(lanes, array) || element->operands.count == 1)
        return refuse_value(lanes, element, "not-scalar",
                            "is not an element of an array from outside the loop");
    VECTOR_PUSH(arena, &parts, is_plain ? array : code_call(arena, "size", EXPRS(array)));
    for (int i = 1; i < element->operands.count; i++) {
        const Expr *subscript = element->operands.items[i];
        Value value = lanes_value(lanes, subscript);
        if (lanes_require_class(lanes, subscript, NULL) != CLASS_DOUBLE)
            refuse_value(lanes, subscript, "class",
                         "may be logical, and would then act as a mask instead of an index");
        VECTOR_PUSH(arena, &parts, is_plain ? value.expr : lanes_expand(lanes, value, spread));
    }
    return (Value){is_plain ? expr_with_operands(arena, element, parts.items)
                            : code_index(arena, array, EXPRS(code_call(arena, "sub2ind", parts))),
                   spread};
}

/* Elements of a vector take that vector's orientation, whatever the shape of the subscript. */
static Value read_element(Lanes *lanes, const Expr *element)
{
    Arena *arena = lanes->arena;
    const Expr *array = element->operands.items[0];
    Value value = lanes_target(lanes, element);
    if (lanes->refusal)
        return value;
    if (lanes_is_fixed(lanes, array)) {
        checks_require_defined(&lanes->checks, array, lanes->depth == 0);
        checks_require(&lanes->checks, array, VALUE_REAL);
    }
    if (value.spread == 0 || value.spread & (value.spread - 1)) {
        if (value.spread && is_block(lanes, element))
            value.expr = turn(lanes, value.expr, element, "permute");
        return value;
    }
    if (element->operands.count > 2 && is_block(lanes, element))
        return (Value){turn(lanes, value.expr, element, "permute"), value.spread};
    ValueTraits shape = element->operands.count == 2 && lanes_is_fixed(lanes, array) &&
                                value.spread <= 2 &&
                                lanes_linear_counter(lanes, element->operands.items[1])
                            ? known_traits(&lanes->checks.known, array) & VALUE_SCALAR
                            : 0;
    if (shape == 0)
        value.expr = reshape_along(arena, value.expr, value.spread);
    else if ((shape == VALUE_ROW) != (value.spread == 2))
        value.expr = transpose(arena, value.expr);
    return value;
}

static Value read_variable(Lanes *lanes, const Expr *expr)
{
    const Symbol *symbol = changes_root(expr);
    const Private *local = symbol ? lanes_private(lanes, symbol) : NULL;
    Spread spread = lanes_spread(lanes, expr);
    if (symbol && symbol_list_has(&lanes->changes.written, symbol) && expr->kind == EXPR_VARIABLE) {
        const Expr *storage =
            local && local->storage && !expr_equal(local->storage, expr) ? local->storage : expr;
        return (Value){lanes->mask && spread ? code_index(lanes->arena, storage, EXPRS(lanes->mask))
                                             : storage,
                       spread};
    }
    if (!lanes_is_place(lanes, expr) || !lanes_is_fixed(lanes, expr))
        return refuse_value(lanes, expr, "call",
                            "is not known to work on each element alone, without effects");
    checks_require_defined(&lanes->checks, expr, lanes->depth == 0);
    checks_require(&lanes->checks, expr, VALUE_REAL | VALUE_SCALAR);
    return (Value){expr, 0};
}

/* One complex element makes all lanes complex, and those compare and divide differently. If the
 * value is a power, `exponent` is its exponent in the lanes; else NULL. Octave takes a whole
 * exponent beyond the range of an int for a fraction, but only where all is scalar. */
static Value keep_real(Lanes *lanes, const Expr *source, Value value, const Expr *exponent,
                       const Builtin *domain)
{
    Arena *arena = lanes->arena;
    const Expr *argument = source->operands.items[exponent ? 0 : 1];
    if (lanes_is_within(lanes, argument, domain->real_from, domain->real_to, false))
        return value;
    if (lanes_is_fixed(lanes, source) && !lanes->mask) {
        checks_add(&lanes->checks, code_call(arena, "isreal", EXPRS(source)));
        return value;
    }
    if (!lanes->has_committed && lanes->repeats == 0 && !lanes->generator) {
        if (!lanes->checks.guard.flag)
            lanes->checks.guard.flag =
                symbol_fresh(arena, checks_name(&lanes->checks, "is_fast"), &type_boolean);
        const Expr *flag = build_variable(arena, lanes->checks.guard.flag);
        const Expr *result = checks_fresh(&lanes->checks, "result");
        lanes_emit(lanes, result, value.expr);
        const Expr *holds =
            build_binary(arena, OP_AND, flag, code_call(arena, "isreal", EXPRS(result)));
        if (exponent && value.spread)
            holds = build_binary(
                arena, OP_AND, holds,
                code_call(arena, "all",
                          EXPRS(code_test_small(arena, reshape_along(arena, exponent, 1)))));
        lanes_emit(lanes, flag, holds);
        lanes->has_test = true;
        lanes->probe_length = lanes->mask ? lanes->probe_length : lanes->out->count;
        return (Value){result, value.spread};
    }
    if (!lanes_is_within(lanes, argument, domain->real_from, domain->real_to, true))
        refuse_value(
            lanes, source, "complex",
            "may be complex in some iterations; if it never is, abs() or max(x, 0) rules that out");
    return value;
}

/* Octave raises an array to the power 2, 3 or -1 by arithmetic, and a scalar by pow(), which may
 * round differently. With an array of exponents it uses pow() too. */
static Value apply_power(Lanes *lanes, const Expr *expr, Value base, Value power)
{
    static const Builtin domain = {.real_from = 0, .real_to = INFINITY};
    const Expr *exponent = expr->operands.items[1], *unexpanded = power.expr;
    int64_t constant = 0;
    bool is_constant = code_is_integer(exponent, &constant);
    lanes_require_class(lanes, expr, NULL);
    if (base.spread && !power.spread && !lanes->may_reassociate &&
        (!is_constant || constant == 2 || constant == 3 || constant == -1))
        power.expr = lanes_expand(lanes, power, base.spread & -base.spread);
    Value value = {base.spread | power.spread
                       ? code_form(lanes->arena, FORM_POWER, EXPRS(base.expr, power.expr))
                       : expr_with_operands(lanes->arena, expr, EXPRS(base.expr, power.expr).items),
                   base.spread | power.spread};
    if (is_constant || lanes_is_within(lanes, expr->operands.items[0], 0, INFINITY, false))
        return value;
    const Symbol *counter = expr_variable(exponent);
    if (counter && lanes_counter(lanes, counter) >= 0) {
        const Loop *loop = lanes->loops[lanes_counter(lanes, counter)];
        const Expr *ends[] = {loop->first, loop->limit};
        for (size_t i = 0; i < G_N_ELEMENTS(ends); i++)
            if (!code_is_integer(ends[i], &constant))
                checks_add(&lanes->checks, code_test_small(lanes->arena, ends[i]));
        return value;
    }
    return keep_real(lanes, expr, value, unexpanded, &domain);
}

static Value apply_infix(Lanes *lanes, const Expr *expr, const Infix *infix)
{
    Arena *arena = lanes->arena;
    Value left = lanes_value(lanes, expr->operands.items[0]);
    lanes->depth += infix->binding <= BIND_EACH_AND;
    Value right = lanes_value(lanes, expr->operands.items[1]);
    lanes->depth -= infix->binding <= BIND_EACH_AND;
    ExprList parts = EXPRS(left.expr, right.expr);
    Spread spread = left.spread | right.spread;
    if (infix->binding == BIND_POWER)
        return apply_power(lanes, expr, left, right);
    if (spread && infix->binding <= BIND_AND) {
        if (!lanes_can_test(lanes, expr->operands.items[1]))
            refuse_value(lanes, expr, "short-circuit",
                         "may skip its right side; test it in an `if`");
        return (Value){build_binary(arena, infix->op == OP_AND ? OP_BIT_AND : OP_BIT_OR, left.expr,
                                    right.expr),
                       spread};
    }
    if (left.spread && right.spread && infix->op == OP_MULTIPLY)
        return (Value){code_form(arena, FORM_TIMES, parts), spread};
    if (right.spread && infix->op == OP_DIVIDE)
        return (Value){code_form(arena, FORM_RIGHT_DIVIDE, parts), spread};
    if (left.spread && infix->form == FORM_SOLVE)
        return (Value){code_form(arena, FORM_LEFT_DIVIDE, parts), spread};
    return (Value){expr_with_operands(arena, expr, parts.items), spread};
}

bool lanes_cannot_fail(const Lanes *lanes, const Expr *expr)
{
    const Builtin *builtin = builtin_of(lanes->unit, expr);
    const Infix *infix = infix_of(expr);
    if (expr->kind == EXPR_ELEMENT ||
        (builtin && (builtin->is_partial || builtin->kind == BUILTIN_PURE)) ||
        (infix && infix->binding == BIND_POWER &&
         !code_is_integer(expr->operands.items[1], &(int64_t){0})))
        return false;
    const bool tests =
        (infix && infix->binding <= BIND_EACH_AND) ||
        (expr->kind == EXPR_UNARY && expr->as.op == OP_NOT) ||
        (builtin && g_regex_match_simple("^(logical|xor|and|or|not)$", builtin->name, 0, 0));
    for (int i = expr->kind == EXPR_CALL; i < expr->operands.count; i++)
        if (!(tests ? lanes_can_test : lanes_cannot_fail)(lanes, expr->operands.items[i]))
            return false;
    return true;
}

bool lanes_can_test(const Lanes *lanes, const Expr *expr)
{
    expr = expr_strip(expr);
    const Builtin *builtin = builtin_of(lanes->unit, expr);
    const Infix *infix = infix_of(expr);
    const bool is_truth = (infix && infix->binding <= BIND_COMPARE) ||
                          (expr->kind == EXPR_UNARY && expr->as.op == OP_NOT) ||
                          (builtin && g_str_has_prefix(builtin->name, "is")) ||
                          known_has(&lanes->checks.known, expr, VALUE_LOGICAL);
    return is_truth && lanes_cannot_fail(lanes, expr);
}

/* Of 0 and -0, max gives the second scalar, but the first array. */
static Value break_ties(Lanes *lanes, const Expr *call, Value first, Value second)
{
    Arena *arena = lanes->arena;
    const Expr *callee = call->operands.items[0];
    Spread spread = first.spread | second.spread;
    const Expr *plain =
        expr_with_operands(arena, call, EXPRS(callee, first.expr, second.expr).items);
    int64_t constant = 1;
    if (code_is_integer(second.expr, &constant) && constant == 0 &&
        second.expr->kind == EXPR_INTEGER && first.spread)
        return (Value){build_binary(arena, OP_ADD, plain, second.expr), spread};
    if (!first.spread || lanes->may_reassociate ||
        lanes_is_within(lanes, call->operands.items[2], DBL_MIN, INFINITY, false) ||
        lanes_is_within(lanes, call->operands.items[2], -INFINITY, -DBL_MIN, false))
        return (Value){plain, spread};
    ExprList swapped =
        EXPRS(lanes_expand(lanes, second, spread), lanes_expand(lanes, first, spread));
    if (!lanes->mask && !lanes->by_diagonals)
        return (Value){code_call(arena, form_callee(call), swapped), spread};
    lanes_require_class(lanes, call, NULL);
    return (Value){code_call(arena, form_callee(call),
                             EXPRS(code_row(arena, FORM_MATRIX, swapped), code_literal(arena, "[]"),
                                   build_integer(arena, 2))),
                   spread};
}

static Value apply_each(Lanes *lanes, const Expr *call, const Builtin *builtin)
{
    Value first = lanes_value(lanes, call->operands.items[1]);
    Value second = builtin->arity == 2 ? lanes_value(lanes, call->operands.items[2]) : first;
    if (g_str_equal(builtin->name, "max") || g_str_equal(builtin->name, "min"))
        return break_ties(lanes, call, first, second);
    Spread spread = first.spread | second.spread;
    if (first.spread && second.spread && g_str_has_prefix(builtin->name, "bit")) {
        first.expr = lanes_expand(lanes, first, spread);
        second.expr = lanes_expand(lanes, second, spread);
    }
    return (Value){
        expr_with_operands(lanes->arena, call,
                           EXPRS(call->operands.items[0], first.expr, second.expr).items),
        spread};
}

static Value draw(Lanes *lanes, const Expr *call)
{
    Arena *arena = lanes->arena;
    int64_t size = 0;
    for (int i = 1; i < call->operands.count; i++)
        if (!code_is_integer(call->operands.items[i], &size) || size != 1)
            return refuse_value(lanes, call, "not-scalar", "draws more than one number");
    if (!lanes->draws)
        return (Value){code_call(arena, form_callee(call), lanes_size(lanes, 1)), 1};
    const Expr *number = checks_fresh(&lanes->checks, "number");
    lanes_emit(lanes, lanes->drawn, code_offset(arena, lanes->drawn, 1));
    lanes_emit(lanes, number,
               code_index(arena, lanes->draws,
                          EXPRS(form_build(arena, FORM_COLON, NULL, 0), lanes->drawn)));
    return (Value){number, 1};
}

/* A call on whole arrays that is the same throughout the nest; the guard evaluates it once more. */
static Value read_fixed(Lanes *lanes, const Expr *call, const Builtin *builtin)
{
    int count = builtin_argument_count(call);
    if (builtin->kind == BUILTIN_SHAPE && count == builtin->arity &&
        lanes_is_place(lanes, call->operands.items[1]) && lanes_spread(lanes, call) == 0) {
        checks_require_defined(&lanes->checks, call->operands.items[1], lanes->depth == 0);
        if (matlab_may_have_objects(lanes->unit))
            checks_require(&lanes->checks, call->operands.items[1], VALUE_ARRAY);
        if (count == 2)
            lanes_value(lanes, call->operands.items[2]);
        return (Value){call, 0};
    }
    if (!lanes_is_fixed(lanes, call) || changes_of_expr(lanes->unit, call).call ||
        (count > 0 && lanes->mask))
        return refuse_value(lanes, call, "not-scalar", "works on whole arrays");
    checks_require_arrays(&lanes->checks, call);
    checks_require(&lanes->checks, call, count > 0 ? VALUE_REAL | VALUE_SCALAR : 0);
    return (Value){call, 0};
}

static Value apply_builtin(Lanes *lanes, const Expr *call, const Builtin *builtin)
{
    if (builtin->kind == BUILTIN_RANDOM)
        return draw(lanes, call);
    if (builtin->kind != BUILTIN_EACH || builtin_argument_count(call) != builtin->arity)
        return read_fixed(lanes, call, builtin);
    Value value = apply_each(lanes, call, builtin);
    return builtin->is_partial ? keep_real(lanes, call, value, NULL, builtin) : value;
}

Value lanes_stored_value(Lanes *lanes, const Expr *expr)
{
    const Builtin *builtin = builtin_of(lanes->unit, expr);
    bool is_root =
        builtin && g_str_equal(builtin->name, "sqrt") && builtin_argument_count(expr) == 1;
    return is_root ? apply_each(lanes, expr, builtin) : lanes_value(lanes, expr);
}

Value lanes_value(Lanes *lanes, const Expr *expr)
{
    const Infix *infix = infix_of(expr);
    const Builtin *builtin = builtin_of(lanes->unit, expr);
    if (rows_is_reduction(lanes, expr))
        return rows_reduce(lanes, expr);
    if (!infix && rows_lie(lanes, expr))
        return refuse_value(lanes, expr, "not-scalar", "is a vector where one number is needed");
    if (infix)
        return apply_infix(lanes, expr, infix);
    if (builtin)
        return apply_builtin(lanes, expr, builtin);
    if (expr->kind == EXPR_ELEMENT)
        return read_element(lanes, expr);
    if (expr->kind == EXPR_VARIABLE || expr->kind == EXPR_MEMBER || expr->kind == EXPR_CALL)
        return read_variable(lanes, expr);
    if (form_is_transpose(expr))
        return lanes_value(lanes, expr->operands.items[0]);
    if (expr->kind == EXPR_PAREN || (expr->kind == EXPR_UNARY && !operator_steps(expr->as.op))) {
        Value value = lanes_value(lanes, expr->operands.items[0]);
        return (Value){expr_with_operands(lanes->arena, expr, &value.expr), value.spread};
    }
    bool is_character = expr->type->kind == TYPE_TEXT && strlen(expr->as.text) == strlen("'c'");
    if (expr->kind == EXPR_INTEGER ||
        (expr->kind == EXPR_LITERAL && (expr->type->kind == TYPE_REAL || is_character)))
        return (Value){expr, 0};
    return refuse_value(lanes, expr, "not-scalar", "is not one real number");
}
