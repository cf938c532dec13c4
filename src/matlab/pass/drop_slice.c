/* Uses an array itself in place of a slice that covers all of it. The guard compares the sizes. It
 * also asks for a real array, since slicing turns a complex one real if it can.
 *
 * A slice also sheds what Octave remembers of a matrix, such as that it is triangular, and is other
 * memory than its array, so that A' * A is not seen in it. A slice of a matrix is therefore dropped
 * only as the operand of something that makes a new array and asks for neither. */
#include "matlab/analysis/builtins.h"
#include "matlab/rewrite/slices.h"

typedef struct {
    Checks checks;
    const Expr *first; /* that was dropped */
} Dropping;

/* The n of 1:n, where that is `end`, a variable, a number or a size; else NULL. */
static const Expr *extent_of(const Unit *unit, const Expr *subscript)
{
    subscript = expr_strip(subscript);
    const Expr *const *parts = subscript->operands.items;
    if (subscript->kind != EXPR_RANGE || !code_is_one(parts[0]) ||
        !(parts[2]->kind == EXPR_ABSENT || code_is_one(parts[2])))
        return NULL;
    const Expr *last = expr_strip(parts[1]);
    const Builtin *builtin = builtin_of(unit, last);
    return last->operands.count == 0 ||
                   (builtin && builtin->kind == BUILTIN_SHAPE && !code_has_loose_end(last))
               ? last
               : NULL;
}

static void require_extent(Checks *checks, const Expr *size, const Expr *extent)
{
    if (!extent || form_of(extent) == FORM_END || form_equal(size, extent))
        return;
    checks_require_arrays(checks, extent);
    checks_require(checks, extent, VALUE_SCALAR);
    checks_add(checks, build_binary(checks->arena, OP_EQUAL, size, extent));
}

static bool may_cover(const Unit *unit, const Expr *slice)
{
    int rank = slice->operands.count - 1;
    if (slice->kind != EXPR_ELEMENT || !expr_variable(slice->operands.items[0]) || rank == 0)
        return false;
    for (int i = 1; i <= rank; i++)
        if (!extent_of(unit, slice->operands.items[i]) &&
            (rank == 1 || form_of(slice->operands.items[i]) != FORM_COLON))
            return false;
    return true;
}

static const Expr *drop_whole(Dropping *dropping, const Expr *slice)
{
    Checks *checks = &dropping->checks;
    Arena *arena = checks->arena;
    const Unit *unit = checks->site->unit;
    const Expr *array = slice->operands.items[0];
    int rank = slice->operands.count - 1;
    if (!dropping->first)
        *checks = checks_new(checks->site);
    dropping->first = dropping->first ? dropping->first : slice;
    checks_require_defined(checks, expr_strip(array), true);
    checks_require(checks, array, VALUE_REAL);
    checks_require_ordinary(checks, array);
    if (rank > 1) {
        checks_add(checks,
                   build_binary(arena, OP_LESS_EQUAL, code_call(arena, "ndims", EXPRS(array)),
                                build_integer(arena, rank)));
    } else if (!(known_traits(&checks->known, array) & VALUE_SCALAR)) {
        checks_add(checks, code_call(arena, "isvector", EXPRS(array)));
    }
    for (int i = 1; i <= rank; i++)
        require_extent(checks,
                       rank == 1 ? code_call(arena, "numel", EXPRS(array))
                                 : code_call(arena, "size", EXPRS(array, build_integer(arena, i))),
                       extent_of(unit, slice->operands.items[i]));
    return array;
}

static bool takes_elements_only(const Unit *unit, const Expr *expr)
{
    static const char *const passing[] = {"double", "single", "real", NULL};
    static const char *const scanning[] = {"sum",  "prod", "cumsum", "cumprod", "mean", "any",
                                           "all",  "nnz",  "diff",   "sort",    "fft",  "ifft",
                                           "find", "dot",  "std",    "var",     NULL};
    const Infix *infix = infix_of(expr);
    const Builtin *builtin = builtin_of(unit, expr);
    if (builtin)
        return builtin->kind == BUILTIN_EACH ? !g_strv_contains(passing, builtin->name)
                                             : g_strv_contains(scanning, builtin->name);
    if (infix && infix->op == OP_MULTIPLY)
        return !form_is_transpose(expr_strip(expr->operands.items[0])) &&
               !form_is_transpose(expr_strip(expr->operands.items[1]));
    if (infix && infix->op == OP_DIVIDE)
        return code_is_integer(expr->operands.items[1], &(int64_t){0});
    return infix && infix->binding > BIND_AND && infix->op != OP_POWER && infix->form != FORM_SOLVE;
}

static const Expr *drop(const Expr *expr, void *context)
{
    Dropping *dropping = context;
    const Unit *unit = dropping->checks.site->unit;
    if (expr->operands.count == 2 && may_cover(unit, expr))
        return drop_whole(dropping, expr);
    if (!takes_elements_only(unit, expr))
        return NULL;
    const Expr **parts = ARENA_ARRAY(unit->arena, const Expr *, expr->operands.count);
    for (int i = 0; i < expr->operands.count; i++) {
        const Expr *part = expr->operands.items[i];
        parts[i] = may_cover(unit, expr_strip(part))
                       ? drop_whole(dropping, expr_strip(part))
                       : slices_map(unit->arena, part, drop, dropping);
    }
    return expr_with_operands(unit->arena, expr, parts);
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    (void)context;
    (void)args;
    Arena *arena = site->unit->arena;
    const Expr *value = slices_plain_value(site);
    Dropping dropping = {.checks = {.site = site, .arena = arena}};
    value = value ? slices_map(arena, value, drop, &dropping) : NULL;
    if (!dropping.first)
        return slices_pass_over(site);
    return slices_accept(
        &dropping.checks, (StmtList){0}, value,
        arena_printf(arena, "used the whole array for %s", expr_describe(arena, dropping.first)));
}

const Pass pass_drop_slice = {
    .name = "drop-slice",
    .summary = "use a MATLAB array itself in place of a slice that covers all of it",
    .reach = REACH_STATEMENT,
    .before = "R = A(1:n) + B;",
    .after = "if isvector(A) && numel(A) == n\n    R = A + B;\nelse ...",
    .takes_arrays_that_grow = true,
    .propose = propose,
};
