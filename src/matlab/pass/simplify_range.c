/* Moves an offset into the range that it shifts, so that a subscript stays a range instead of
 * becoming a list of numbers. With whole doubles for its bounds and step the values are the same.
 */
#include "matlab/rewrite/slices.h"

typedef struct {
    Checks checks;
    const Expr *first; /* that was simplified */
} Simplifying;

static bool require_leaf(const Expr *expr, void *context)
{
    Checks *checks = context;
    if (expr->kind == EXPR_VARIABLE || expr->kind == EXPR_CALL) {
        checks_require_arrays(checks, expr);
        checks_require(checks, expr, VALUE_REAL | VALUE_DOUBLE | VALUE_SCALAR);
        checks_require_whole(checks, expr);
    }
    return expr->kind != EXPR_CALL;
}

/* A huge offset would round the elements and the bounds differently. */
static bool require_small_offset(const Expr *expr, void *context)
{
    Checks *checks = context;
    if (expr->kind == EXPR_VARIABLE || expr->kind == EXPR_CALL)
        checks_add(checks, code_test_small(checks->arena, expr));
    return expr->kind != EXPR_CALL && expr->kind != EXPR_RANGE;
}

/* Whether it is whole if its variables and calls are. */
static bool is_whole_form(const Expr *expr)
{
    bool is_exact = expr->kind == EXPR_PAREN ||
                    (expr->kind == EXPR_UNARY && expr->as.op == OP_NEGATE) ||
                    (expr->kind == EXPR_BINARY && expr->as.op <= OP_MULTIPLY);
    for (int i = 0; is_exact && i < expr->operands.count; i++)
        if (!is_whole_form(expr->operands.items[i]))
            return false;
    return is_exact || expr->kind == EXPR_INTEGER || expr->kind == EXPR_ABSENT ||
           expr->kind == EXPR_VARIABLE || form_of(expr) == FORM_END ||
           (expr->kind == EXPR_CALL && !code_has_loose_end(expr));
}

static const Expr *shift(Arena *arena, const Expr *bound, Operator op, const Expr *offset)
{
    int64_t value = 0;
    if (code_is_integer(offset, &value))
        return code_offset(arena, bound, op == OP_ADD ? value : -value);
    return build_binary(arena, op, bound, offset);
}

/* The range that a subscript comes to, or NULL. */
static const Expr *as_range(Arena *arena, const Expr *subscript)
{
    const Expr *expr = expr_strip(subscript);
    const Expr *const *parts = expr->operands.items;
    if (expr->kind == EXPR_RANGE)
        return is_whole_form(parts[0]) && is_whole_form(parts[1]) && is_whole_form(parts[2]) ? expr
                                                                                             : NULL;
    if (expr->kind != EXPR_BINARY || expr->as.op > OP_SUBTRACT)
        return NULL;
    int side = expr->as.op == OP_ADD && is_whole_form(parts[0]);
    const Expr *range = is_whole_form(parts[!side]) ? as_range(arena, parts[side]) : NULL;
    if (!range)
        return NULL;
    const Expr *const *bounds = range->operands.items;
    return code_range(arena, shift(arena, bounds[0], expr->as.op, parts[!side]),
                      shift(arena, bounds[1], expr->as.op, parts[!side]), bounds[2]);
}

static const Expr *simplify(const Expr *element, void *context)
{
    Simplifying *simplifying = context;
    Checks *checks = &simplifying->checks;
    if (element->kind != EXPR_ELEMENT)
        return NULL;
    /* A block of a diagonal matrix is diagonal only if ranges select it. */
    const Expr *array = element->operands.items[0];
    bool reads_block =
        element->operands.count == 3 && element != checks->site->stmt->as.assign.target;
    if (reads_block && !checks_is_place(array))
        return NULL;
    const Expr **parts = ARENA_ARRAY(checks->arena, const Expr *, element->operands.count);
    for (int i = 0; i < element->operands.count; i++) {
        const Expr *part = element->operands.items[i];
        const Expr *range =
            i > 0 && expr_strip(part)->kind != EXPR_RANGE ? as_range(checks->arena, part) : NULL;
        parts[i] = range ? range : part;
        if (range && !simplifying->first) {
            *checks = checks_new(checks->site);
            simplifying->first = element;
        }
        if (range) {
            expr_walk(part, require_leaf, checks);
            expr_walk(part, require_small_offset, checks);
        }
    }
    const Expr *simplified = expr_with_operands(checks->arena, element, parts);
    if (simplified != element && reads_block)
        checks_require_ordinary(checks, array);
    return simplified == element ? NULL : simplified;
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    (void)context;
    (void)args;
    Arena *arena = site->unit->arena;
    Simplifying simplifying = {.checks = {.site = site, .arena = arena}};
    const Stmt *stmt = site->stmt;
    for (int i = 0; i < 2 && slices_plain_value(site); i++)
        stmt = stmt_with_expr(arena, stmt, i,
                              slices_map(arena, stmt_expr(stmt, i), simplify, &simplifying));
    if (!simplifying.first)
        return slices_pass_over(site);
    return checks_accept(
        &simplifying.checks, stmt,
        arena_printf(arena, "made a plain range in %s", expr_describe(arena, simplifying.first)));
}

const Pass pass_simplify_range = {
    .name = "simplify-range",
    .summary = "move an offset into the MATLAB range that it shifts",
    .reach = REACH_STATEMENT,
    .before = "R = A((2:n) - 1);",
    .after = "R = A(1:n - 1);",
    .takes_arrays_that_grow = true,
    .propose = propose,
};
