/* Vectors inside an iteration: slices such as X(i, :), arithmetic on them, and their sums and
 * norms.
 *
 *     d(i) = norm(X(i, :) - c)    ->    d(i) = norm(X(i, :) - c, 2, 'rows')
 *
 * A vector becomes a matrix with one row per lane, whatever its orientation. The guard makes sure
 * that each has two elements or more, so the engine treats it as an array before and after. */
#include "matlab/vectorizer/lanes.h"

static bool is_run(const Expr *subscript)
{
    subscript = expr_strip(subscript);
    return form_of(subscript) == FORM_COLON || subscript->kind == EXPR_RANGE;
}

int rows_run_of(const Expr *element)
{
    for (int i = 1; element->kind == EXPR_ELEMENT && i < element->operands.count; i++)
        if (is_run(element->operands.items[i]))
            return i;
    return 0;
}

static bool is_named(const Builtin *builtin, const char *const *names)
{
    return builtin && g_strv_contains(names, builtin->name);
}

static bool is_each(const Builtin *builtin, const Expr *call)
{
    return builtin && builtin->kind == BUILTIN_EACH && builtin->arity == 1 &&
           builtin_argument_count(call) == 1;
}

/* zeros(1, n) and ones(n, 1) */
static Lie lie_of_filled(const Lanes *lanes, const Expr *call)
{
    if (!is_named(builtin_of(lanes->unit, call), (const char *[]){"zeros", "ones", NULL}) ||
        builtin_argument_count(call) != 2 || !lanes_is_fixed(lanes, call))
        return LIE_NONE;
    bool is_row = code_is_one(call->operands.items[1]);
    return is_row == code_is_one(call->operands.items[2]) ? LIE_NONE
           : is_row                                       ? LIE_ROW
                                                          : LIE_COLUMN;
}

/* The scalars of [a, b] or [a; b]; none for any other matrix. */
static ExprList listed_in(Arena *arena, const Expr *matrix)
{
    ExprList items = {0};
    for (int i = 0; i < matrix->operands.count; i++) {
        const ExprList *row = &matrix->operands.items[i]->operands;
        if (matrix->operands.count > 1 && row->count != 1)
            return (ExprList){0};
        for (int k = 0; k < row->count; k++)
            VECTOR_PUSH(arena, &items, row->items[k]);
    }
    return items;
}

static bool is_known_column(const Lanes *lanes, const Expr *expr)
{
    return lanes_is_fixed(lanes, expr) &&
           (known_traits(&lanes->checks.known, expr) & VALUE_SCALAR) == VALUE_COLUMN;
}

static Lie lie_of_slice(const Lanes *lanes, const Expr *slice)
{
    if (slice->operands.count > 2)
        return rows_run_of(slice) == 1 ? LIE_COLUMN : LIE_ROW;
    return form_of(slice->operands.items[1]) == FORM_COLON ||
                   is_known_column(lanes, slice->operands.items[0])
               ? LIE_COLUMN
               : LIE_ROW;
}

/* Which subscript of an element is a vector of places, as in x(T(e, :)); 0 if none is. */
static int gather_of(const Lanes *lanes, const Expr *element)
{
    for (int i = 1; element->kind == EXPR_ELEMENT && i < element->operands.count; i++)
        if (rows_lie(lanes, element->operands.items[i]))
            return i;
    return 0;
}

/* Elements of a vector lie as that vector does, which is taken to be as its subscript. */
static Lie lie_of_gather(const Lanes *lanes, const Expr *gather)
{
    const Expr *array = gather->operands.items[0];
    if (gather->operands.count > 2)
        return gather_of(lanes, gather) == 1 ? LIE_COLUMN : LIE_ROW;
    const ValueTraits shape = known_traits(&lanes->checks.known, array) & VALUE_SCALAR;
    if (shape == VALUE_ROW || shape == VALUE_COLUMN)
        return shape == VALUE_ROW ? LIE_ROW : LIE_COLUMN;
    return rows_lie(lanes, gather->operands.items[1]);
}

/* Where one number is needed, a variable to the right of a row can only be a column. */
static bool is_inner_product(const Lanes *lanes, const Expr *expr)
{
    return expr->kind == EXPR_BINARY && expr->as.op == OP_MULTIPLY &&
           rows_lie(lanes, expr->operands.items[0]) == LIE_ROW &&
           (lanes_is_place(lanes, expr->operands.items[1]) ||
            rows_lie(lanes, expr->operands.items[1]) == LIE_COLUMN);
}

Lie rows_lie(const Lanes *lanes, const Expr *expr)
{
    const Expr *const *parts = expr->operands.items;
    const Private *local =
        expr->kind == EXPR_VARIABLE ? lanes_private(lanes, expr->as.symbol) : NULL;
    if (local)
        return local->lie;
    if (rows_run_of(expr))
        return lie_of_slice(lanes, expr);
    if (gather_of(lanes, expr))
        return lie_of_gather(lanes, expr);
    if (form_of(expr) == FORM_MATRIX && listed_in(lanes->arena, expr).count > 1)
        return expr->operands.count == 1 ? LIE_ROW : LIE_COLUMN;
    if (form_is_transpose(expr)) {
        Lie inner = rows_lie(lanes, parts[0]);
        return inner == LIE_ROW ? LIE_COLUMN : inner == LIE_COLUMN ? LIE_ROW : LIE_NONE;
    }
    if (infix_of(expr)) {
        Lie left = rows_lie(lanes, parts[0]), right = rows_lie(lanes, parts[1]);
        bool is_product = left == LIE_ROW && expr->kind == EXPR_BINARY &&
                          expr->as.op == OP_MULTIPLY &&
                          (right == LIE_COLUMN || is_known_column(lanes, parts[1]));
        return is_product ? LIE_NONE : left ? left : right;
    }
    if (expr->kind == EXPR_PAREN || expr->kind == EXPR_UNARY)
        return rows_lie(lanes, parts[0]);
    return is_each(builtin_of(lanes->unit, expr), expr) ? rows_lie(lanes, parts[1])
                                                        : lie_of_filled(lanes, expr);
}

static Value refuse(Lanes *lanes, const Expr *expr, const char *why)
{
    lanes_refuse(lanes, expr->span, "not-scalar", "'%s' %s", lanes_describe(lanes, expr), why);
    return (Value){expr, 0};
}

static const Expr *flip(Arena *arena, const Expr *expr)
{
    return code_form(arena, FORM_TRANSPOSE, EXPRS(expr));
}

static void require_length(Lanes *lanes, const Expr *length)
{
    Arena *arena = lanes->arena;
    if (!lanes_cannot_fail(lanes, length))
        refuse(lanes, length, "cannot be evaluated before the loop");
    checks_add(&lanes->checks,
               build_binary(arena, OP_GREATER_EQUAL, length, build_integer(arena, 2)));
    checks_add(&lanes->checks, build_binary(arena, OP_LESS_EQUAL,
                                            build_binary(arena, OP_MULTIPLY, lanes->trips, length),
                                            build_integer(arena, lanes->most_elements)));
}

static Value subscript_value(Lanes *lanes, const Expr *subscript)
{
    if (lanes_require_class(lanes, subscript, NULL) != CLASS_DOUBLE)
        refuse(lanes, subscript,
               "may be logical, and would then act as a mask instead of an index");
    return lanes_value(lanes, subscript);
}

/* How far a range's last value lies beyond its first, which must be the same in every iteration. */
static const Expr *reach_of(Lanes *lanes, const Expr *range)
{
    const Expr *first = range->operands.items[0], *last = range->operands.items[1];
    const Expr *reach = lanes_distance(lanes, first, last);
    if (!reach || range->operands.items[2]->kind != EXPR_ABSENT)
        return refuse(lanes, range, "has a step, or a length that changes").expr;
    subscript_value(lanes, reach);
    checks_require_whole(&lanes->checks, reach);
    require_length(lanes, code_offset(lanes->arena, reach, 1));
    return reach;
}

/* s(k:k + 4) */
static Value read_window(Lanes *lanes, const Expr *slice, const Expr *range)
{
    Arena *arena = lanes->arena;
    const Expr *reach = reach_of(lanes, range);
    Value first = subscript_value(lanes, range->operands.items[0]);
    const Expr *steps = code_range(arena, build_integer(arena, 0), reach, NULL);
    const Expr *taken = code_index(arena, slice->operands.items[0],
                                   EXPRS(build_binary(arena, OP_ADD, first.expr, steps)));
    return (Value){code_call(arena, "reshape",
                             EXPRS(taken, code_literal(arena, "[]"), code_offset(arena, reach, 1))),
                   first.spread};
}

/* X(i, :) or X(a:b, j) for all lanes, in the array's own orientation. */
static Value slice_of_matrix(Lanes *lanes, const Expr *slice)
{
    const int along = rows_run_of(slice) == 1 ? 1 : 2;
    if (slice->operands.count != 3 || !lanes_is_place(lanes, slice->operands.items[0]))
        return refuse(lanes, slice, "is no row or column of a matrix from outside the loop");
    const Expr *parts[] = {slice->operands.items[0], slice->operands.items[1],
                           slice->operands.items[2]};
    const Expr *run = expr_strip(parts[along]);
    if (!lanes_is_fixed(lanes, run))
        return refuse(lanes, slice, "is a slice whose range changes from iteration to iteration");
    for (int i = 0; i < 2 && run->kind == EXPR_RANGE; i++)
        subscript_value(lanes, run->operands.items[i]);
    Value index = subscript_value(lanes, parts[3 - along]);
    parts[3 - along] = index.expr;
    return (Value){expr_with_operands(lanes->arena, slice, parts), index.spread};
}

static void require_array(Lanes *lanes, const Expr *array)
{
    if (!lanes_is_place(lanes, array)) {
        refuse(lanes, array, "is not an array from outside the loop");
        return;
    }
    checks_require_defined(&lanes->checks, array, lanes->depth == 0);
    checks_require(&lanes->checks, array, VALUE_REAL | VALUE_DOUBLE);
}

/* A scalar passes for either. */
static void require_lie(Lanes *lanes, const Expr *vector, Lie lie)
{
    if (!known_has(&lanes->checks.known, vector, lie == LIE_ROW ? VALUE_ROW : VALUE_COLUMN))
        checks_add(&lanes->checks,
                   code_call(lanes->arena, lie == LIE_ROW ? "isrow" : "iscolumn", EXPRS(vector)));
}

static Value read_slice(Lanes *lanes, const Expr *slice, Lie lie)
{
    Arena *arena = lanes->arena;
    const Expr *array = slice->operands.items[0];
    int along = rows_run_of(slice);
    const Expr *run = expr_strip(slice->operands.items[along]);
    require_array(lanes, array);
    if (slice->operands.count == 2 && run->kind == EXPR_RANGE) {
        if (lie != LIE_NONE)
            require_lie(lanes, array, lie);
        return read_window(lanes, slice, run);
    }
    if (run->kind == EXPR_RANGE)
        reach_of(lanes, run);
    else
        require_length(lanes,
                       slice->operands.count == 2
                           ? code_call(arena, "numel", EXPRS(array))
                           : code_call(arena, "size", EXPRS(array, build_integer(arena, along))));
    Value value = slice->operands.count == 2 ? (Value){slice, 0} : slice_of_matrix(lanes, slice);
    /* The first row of a diagonal matrix is one too, and all its rows may be a permutation. */
    if (slice->operands.count > 2 && !lanes->refusal)
        checks_require_ordinary(&lanes->checks, array);
    return (Value){along == 1 ? flip(arena, value.expr) : value.expr, value.spread};
}

static Value read_gather(Lanes *lanes, const Expr *gather, Lie lie)
{
    Arena *arena = lanes->arena;
    const int along = gather_of(lanes, gather), rank = gather->operands.count - 1;
    const Expr *array = gather->operands.items[0], *subscript = gather->operands.items[along];
    if (rank > 2 || !lanes_is_fixed(lanes, array) ||
        (rank == 2 && !lanes_is_fixed(lanes, gather->operands.items[3 - along])) ||
        lanes_require_class(lanes, subscript, NULL) != CLASS_DOUBLE)
        return refuse(lanes, gather, "is not a list of elements of one vector, row or column");
    require_array(lanes, array);
    checks_require_ordinary(&lanes->checks, array);
    const Expr *parts[] = {array, NULL, NULL};
    if (rank == 2)
        parts[3 - along] = subscript_value(lanes, gather->operands.items[3 - along]).expr;
    else
        require_lie(lanes, array, lie);
    if (rank == 1)
        checks_add(&lanes->checks,
                   build_unary(arena, OP_NOT, code_call(arena, "isscalar", EXPRS(array))));
    const Value places = rows_value(lanes, subscript);
    parts[along] = lanes_keep(lanes, "places", places.expr);
    return (Value){code_call(arena, "reshape",
                             EXPRS(expr_with_operands(arena, gather, parts),
                                   code_call(arena, "size", EXPRS(parts[along])))),
                   places.spread};
}

static Value read_list(Lanes *lanes, const Expr *matrix)
{
    ExprList items = listed_in(lanes->arena, matrix);
    Spread spread = lanes_spread(lanes, matrix);
    for (int i = 0; i < items.count; i++)
        items.items[i] = lanes_expand(lanes, subscript_value(lanes, items.items[i]), spread);
    return (Value){code_row(lanes->arena, FORM_MATRIX, items), spread};
}

/* An operand beside a vector: another of the same orientation, a variable that may be one, or a
 * scalar. */
static Value read_beside(Lanes *lanes, const Expr *expr, Lie lie)
{
    Lie own = rows_lie(lanes, expr);
    if (own != LIE_NONE)
        return own == lie
                   ? rows_value(lanes, expr)
                   : refuse(lanes, expr,
                            "has another orientation (row or column) than the other operand");
    if (!lanes_is_place(lanes, expr) || !lanes_is_fixed(lanes, expr))
        return lanes_value(lanes, expr);
    require_array(lanes, expr);
    require_lie(lanes, expr, lie);
    checks_require_ordinary(&lanes->checks, expr); /* which alone is broadcast */
    return (Value){lie == LIE_COLUMN ? flip(lanes->arena, expr) : expr, 0};
}

/* v * E or E * v, where the variable may be a matrix. The engine's library rounds a product with
 * all lanes in its own way. */
static Value apply_matrix(Lanes *lanes, const Expr *vector, const Expr *matrix, Lie lie)
{
    Arena *arena = lanes->arena;
    const Expr *length =
        code_call(arena, "size", EXPRS(matrix, build_integer(arena, lie == LIE_ROW ? 2 : 1)));
    require_array(lanes, matrix);
    checks_add(&lanes->checks,
               build_binary(arena, OP_OR, code_call(arena, "isscalar", EXPRS(matrix)),
                            build_binary(arena, OP_GREATER, length, build_integer(arena, 1))));
    const Value value = rows_value(lanes, vector);
    return (Value){
        build_binary(arena, OP_MULTIPLY, value.expr, lie == LIE_ROW ? matrix : flip(arena, matrix)),
        value.spread};
}

static Value apply_infix(Lanes *lanes, const Expr *expr, Lie lie)
{
    const Infix *infix = infix_of(expr);
    const Expr *const *parts = expr->operands.items;
    bool scales = infix->op == OP_MULTIPLY || infix->op == OP_DIVIDE;
    if (infix->binding <= BIND_AND || infix->op == OP_POWER || infix->form == FORM_SOLVE ||
        (infix->form == FORM_POWER && !code_is_integer(parts[1], &(int64_t){0})))
        return refuse(lanes, expr, "works on whole arrays");
    const Expr *factor = parts[lie == LIE_ROW];
    if (lanes->may_reassociate && infix->op == OP_MULTIPLY && lanes_is_place(lanes, factor) &&
        lanes_is_fixed(lanes, factor) && !known_has(&lanes->checks.known, factor, VALUE_SCALAR))
        return apply_matrix(lanes, parts[lie != LIE_ROW], factor, lie);
    Value sides[2];
    for (int i = 0; i < 2; i++) {
        bool is_scalar = scales && i == (infix->op == OP_DIVIDE || rows_lie(lanes, parts[0]));
        sides[i] = is_scalar ? lanes_value(lanes, parts[i]) : read_beside(lanes, parts[i], lie);
    }
    ExprList both = EXPRS(sides[0].expr, sides[1].expr);
    return (Value){scales ? code_form(lanes->arena,
                                      infix->op == OP_DIVIDE ? FORM_RIGHT_DIVIDE : FORM_TIMES, both)
                          : expr_with_operands(lanes->arena, expr, both.items),
                   sides[0].spread | sides[1].spread};
}

static Value apply_each(Lanes *lanes, const Expr *call, const Builtin *builtin)
{
    const Expr *argument = call->operands.items[1];
    Value value = rows_value(lanes, argument);
    if (builtin->is_partial &&
        !lanes_is_within(lanes, argument, builtin->real_from, builtin->real_to, true))
        lanes_refuse(lanes, call->span, "complex",
                     "'%s' may be complex; if it never is, abs() rules that out",
                     lanes_describe(lanes, call));
    value.expr =
        expr_with_operands(lanes->arena, call, EXPRS(call->operands.items[0], value.expr).items);
    return value;
}

Value rows_value(Lanes *lanes, const Expr *expr)
{
    Arena *arena = lanes->arena;
    Lie lie = rows_lie(lanes, expr);
    if (lie == LIE_NONE || !lanes->is_flat)
        return refuse(lanes, expr, "works on whole arrays");
    if (expr->kind == EXPR_VARIABLE) {
        const Expr *storage = lanes_private(lanes, expr->as.symbol)->storage;
        return (Value){lanes->mask ? rows_at(arena, storage, lanes->mask) : storage, 1};
    }
    if (expr->kind == EXPR_ELEMENT)
        return (rows_run_of(expr) ? read_slice : read_gather)(lanes, expr, lie);
    if (form_of(expr) == FORM_MATRIX)
        return read_list(lanes, expr);
    if (infix_of(expr))
        return apply_infix(lanes, expr, lie);
    if (lie_of_filled(lanes, expr)) {
        const Expr *length = expr->operands.items[lie == LIE_ROW ? 2 : 1];
        subscript_value(lanes, length);
        require_length(lanes, length);
        return (Value){
            expr_with_operands(
                arena, expr, EXPRS(expr->operands.items[0], build_integer(arena, 1), length).items),
            0};
    }
    if (expr->kind == EXPR_CALL)
        return apply_each(lanes, expr, builtin_of(lanes->unit, expr));
    if (expr->kind == EXPR_UNARY && operator_steps(expr->as.op))
        return refuse(lanes, expr, "changes a variable");
    Value value = rows_value(lanes, expr->operands.items[0]);
    value.expr =
        form_is_transpose(expr) ? value.expr : expr_with_operands(arena, expr, &value.expr);
    return value;
}

const Expr *rows_at(Arena *arena, const Expr *matrix, const Expr *lanes)
{
    return code_index(arena, matrix, EXPRS(lanes, form_build(arena, FORM_COLON, NULL, 0)));
}

const Expr *rows_one(Arena *arena, const Private *local, const Expr *lane)
{
    const Expr *row = rows_at(arena, local->storage, lane);
    return local->lie == LIE_COLUMN ? flip(arena, row) : row;
}

void rows_write_store(Lanes *lanes, const Stmt *stmt)
{
    const Expr *slice = stmt->as.assign.target;
    Value value = rows_value(lanes, stmt->as.assign.value), target = slice_of_matrix(lanes, slice);
    lanes_require_class(lanes, stmt->as.assign.value, NULL);
    if (!target.spread)
        lanes_refuse(lanes, slice->span, "dependence", "every iteration writes '%s'",
                     lanes_describe(lanes, slice));
    if (lanes->refusal)
        return;
    const Expr *all = lanes_expand(lanes, value, 1);
    lanes_emit(lanes, target.expr, rows_run_of(slice) == 1 ? flip(lanes->arena, all) : all);
}

/* The start may be a scalar, which a product with ones spreads exactly. */
void rows_write_sum(Lanes *lanes, const Fold *fold)
{
    Arena *arena = lanes->arena;
    const Expr *term = fold->terms.items[0], *one = build_integer(arena, 1);
    const Private *total = lanes_private(lanes, changes_root(fold->target));
    const Lie lie = rows_lie(lanes, term);
    if (fold->factor || fold->terms.count > 1 || !total || total->storage) {
        refuse(lanes, term, "is a vector, and is not just added up");
        return;
    }
    checks_require_defined(&lanes->checks, fold->target, false);
    checks_require(&lanes->checks, fold->target, VALUE_REAL | VALUE_DOUBLE);
    checks_require_ordinary(&lanes->checks, fold->target);
    require_lie(lanes, fold->target, lie);
    lanes_require_class(lanes, term, NULL);
    const Expr *terms = lanes_keep(lanes, "terms", lanes_expand(lanes, rows_value(lanes, term), 1));
    const Expr *length = code_call(arena, "size", EXPRS(terms, build_integer(arena, 2)));
    const Expr *start = code_form(arena, FORM_TIMES,
                                  EXPRS(lie == LIE_ROW ? fold->target : flip(arena, fold->target),
                                        code_call(arena, "ones", EXPRS(one, length))));
    const Expr *totals =
        lanes_keep(lanes, "totals",
                   code_call(arena, "cumsum", EXPRS(code_stack(arena, EXPRS(start, terms)), one)));
    const Expr *last = rows_at(arena, totals, form_build(arena, FORM_END, NULL, 0));
    lanes_emit(lanes, fold->target, lie == LIE_ROW ? last : flip(arena, last));
    lanes->has_committed = true;
}

bool rows_is_reduction(const Lanes *lanes, const Expr *expr)
{
    static const char *const names[] = {"sum", "mean", "prod", "norm", "max",
                                        "min", "any",  "all",  NULL};
    const Builtin *builtin = builtin_of(lanes->unit, expr);
    int count = builtin_argument_count(expr);
    bool is_call = is_named(builtin, names)
                       ? count == 1
                       : count == 2 && is_named(builtin, (const char *[]){"dot", NULL});
    return (is_call ? rows_lie(lanes, expr->operands.items[1]) != LIE_NONE
                    : is_inner_product(lanes, expr)) &&
           !lanes_is_fixed(lanes, expr);
}

/* The engine's library adds the products in an order of its own. */
static Value multiply(Lanes *lanes, const Expr *expr)
{
    Arena *arena = lanes->arena;
    const Expr *left = expr->operands.items[expr->kind == EXPR_CALL];
    const Expr *right = expr->operands.items[expr->operands.count - 1];
    if (!lanes->may_reassociate)
        lanes_refuse(lanes, expr->span, "reassociation",
                     "'%s' would be added up in another order; --reassociate allows that",
                     lanes_describe(lanes, expr));
    Lie lie = rows_lie(lanes, right);
    if (lie == LIE_NONE) {
        lie = expr->kind != EXPR_CALL || is_known_column(lanes, right) ? LIE_COLUMN
                                                                       : rows_lie(lanes, left);
        if (!lanes_is_place(lanes, right))
            return refuse(lanes, right, "is neither a slice nor a variable");
        require_length(lanes, code_call(arena, "numel", EXPRS(right)));
    }
    Value one = rows_value(lanes, left), other = read_beside(lanes, right, lie);
    const Expr *products = code_form(arena, FORM_TIMES, EXPRS(one.expr, other.expr));
    return (Value){code_call(arena, "sum", EXPRS(products, build_integer(arena, 2))),
                   one.spread | other.spread};
}

/* Octave goes through a row of a matrix as it goes through a vector; MATLAB makes no such promise.
 */
Value rows_reduce(Lanes *lanes, const Expr *expr)
{
    Arena *arena = lanes->arena;
    unsigned classes = lanes_require_class(lanes, expr, NULL);
    const char *name = expr->kind == EXPR_CALL ? form_callee(expr) : "dot";
    if (g_str_equal(name, "dot"))
        return multiply(lanes, expr);
    const Expr *argument = expr->operands.items[1], *two = build_integer(arena, 2);
    bool picks = g_str_equal(name, "max") || g_str_equal(name, "min");
    Value value = lanes->is_flat && rows_run_of(argument) ? read_slice(lanes, argument, LIE_NONE)
                                                          : rows_value(lanes, argument);
    if (picks && classes != CLASS_DOUBLE)
        return refuse(lanes, expr, "selects among logical values");
    if (!picks && *name != 'a' && !lanes->may_reassociate)
        checks_add(&lanes->checks, code_call(arena, "exist",
                                             EXPRS(code_quote(arena, "OCTAVE_VERSION"),
                                                   code_quote(arena, "builtin"))));
    /* Octave's all takes NaN for true in a vector, and for false in the rows of a matrix. */
    if (g_str_equal(name, "all") && lanes_require_class(lanes, argument, NULL) != CLASS_LOGICAL)
        value.expr = build_binary(arena, OP_NOT_EQUAL, value.expr, build_integer(arena, 0));
    if (picks)
        value.expr = code_call(arena, name, EXPRS(value.expr, code_literal(arena, "[]"), two));
    else if (!g_str_equal(name, "norm"))
        value.expr = code_call(arena, name, EXPRS(value.expr, two));
    else if (lanes->may_reassociate)
        value.expr = code_call(arena, "vecnorm", EXPRS(value.expr, two, two));
    else
        value.expr = code_call(arena, name, EXPRS(value.expr, two, code_quote(arena, "rows")));
    return value;
}
