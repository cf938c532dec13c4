/* Recurrences of the first order: y(k) = y(k - 1) + x, y(k) = y(k - 1) * x, and
 * y(k) = c * y(k - 1) + x or y = c * y + x with a fixed c.
 *
 * `filter` computes the last kind, but an engine may round it in its own way, and loses infinities
 * and the sign of zero. So all its results are put into the recurrence at once. If each gives the
 * next, they are the loop's by induction; else a loop over the terms computes them. */
#include "matlab/vectorizer/lanes.h"

static bool multiplies(const Expr *expr)
{
    const Infix *infix = infix_of(expr);
    return infix && (infix->op == OP_MULTIPLY || infix->form == FORM_TIMES);
}

/* Whether the expression is `earlier`, or a fixed multiple of it. */
static bool match_multiple(const Lanes *lanes, const Expr *expr, const Expr *earlier, Fold *fold)
{
    expr = expr_strip(expr);
    for (int side = 0; multiplies(expr) && side < 2; side++)
        if (form_equal(expr->operands.items[side], earlier) &&
            lanes_is_fixed(lanes, expr->operands.items[!side])) {
            fold->factor = expr->operands.items[!side];
            return true;
        }
    return form_equal(expr, earlier);
}

Fold scan_match(const Lanes *lanes, const Stmt *stmt, const Expr *earlier)
{
    const Expr *value = expr_strip(stmt->as.assign.value);
    const Infix *infix = infix_of(value);
    Fold fold = {FOLD_SUM, stmt, .target = earlier};
    const bool adds = infix && infix->binding == BIND_ADD, subtracts = adds && infix->op != OP_ADD;
    for (int side = 0; (adds || multiplies(value)) && side < 2 - subtracts; side++) {
        const Expr *own = value->operands.items[side], *term = value->operands.items[!side];
        if (adds ? !match_multiple(lanes, own, earlier, &fold) : !form_equal(own, earlier))
            continue;
        fold.kind = adds ? FOLD_SUM : FOLD_PRODUCT;
        VECTOR_PUSH(lanes->arena, &fold.terms,
                    subtracts ? build_unary(lanes->arena, OP_NEGATE, term) : term);
        return fold;
    }
    return (Fold){0};
}

typedef struct {
    const Lanes *lanes;
    const Stmt *store;
    Fold scan;
    int stores;
} Search;

static bool find_earlier(const Expr *expr, void *context)
{
    Search *search = context;
    if (!search->scan.kind &&
        lanes_is_earlier(search->lanes, expr, search->store->as.assign.target))
        search->scan = scan_match(search->lanes, search->store, expr);
    return true;
}

static bool count_stores(const Stmt *stmt, void *context)
{
    Search *search = context;
    search->stores +=
        stmt->kind == STMT_ASSIGN &&
        changes_root(stmt->as.assign.target) == changes_root(search->store->as.assign.target);
    return true;
}

Fold scan_of_store(const Lanes *lanes, const Stmt *store)
{
    Search search = {lanes, .store = store};
    if (lanes->count == 1)
        expr_walk(store->as.assign.value, find_earlier, &search);
    if (search.scan.kind)
        stmt_walk(lanes->body, count_stores, &search);
    return search.stores == 1 ? search.scan : (Fold){0};
}

static const Expr *from_to(Arena *arena, const Expr *column, int first, int short_of_end)
{
    const Expr *last = code_offset(arena, form_build(arena, FORM_END, NULL, 0), -short_of_end);
    return code_index(arena, column,
                      EXPRS(code_range(arena, build_integer(arena, first), last, NULL)));
}

static const Expr *next_total(Arena *arena, const Expr *factor, const Expr *total, const Expr *term)
{
    return build_binary(arena, OP_ADD, build_binary(arena, OP_MULTIPLY, factor, total), term);
}

static const Stmt *serial_totals(Lanes *lanes, const Expr *factor, const Expr *terms,
                                 const Expr *totals)
{
    Arena *arena = lanes->arena;
    const Expr *step = checks_fresh(&lanes->checks, "step");
    const Expr *before = code_index(arena, totals, EXPRS(code_offset(arena, step, -1)));
    const Stmt *body =
        build_assign(arena, code_index(arena, totals, EXPRS(step)),
                     next_total(arena, factor, before, code_index(arena, terms, EXPRS(step))));
    return code_loop(arena, step, build_integer(arena, 2), code_call(arena, "numel", EXPRS(terms)),
                     body);
}

static const Expr *filtered(Lanes *lanes, const Fold *fold, const Expr *all)
{
    Arena *arena = lanes->arena;
    const Expr *one = build_integer(arena, 1);
    if (lanes_require_class(lanes, fold->factor, NULL) != CLASS_DOUBLE)
        lanes_refuse(lanes, fold->factor->span, "class", "'%s' is logical, not a number",
                     lanes_describe(lanes, fold->factor));
    const Expr *factor = lanes_keep(lanes, "factor", lanes_value(lanes, fold->factor).expr);
    const Expr *terms = lanes_keep(lanes, "terms", all);
    const Expr *poles =
        code_row(arena, FORM_MATRIX, EXPRS(one, build_unary(arena, OP_NEGATE, factor)));
    const Expr *totals =
        lanes_keep(lanes, "totals", code_call(arena, "filter", EXPRS(one, poles, terms)));
    lanes_emit(lanes, code_index(arena, totals, EXPRS(one)), code_index(arena, terms, EXPRS(one)));
    const Expr *found = from_to(arena, totals, 2, 0);
    const Expr *due = lanes_keep(
        lanes, "due",
        next_total(arena, factor, from_to(arena, totals, 1, 1), from_to(arena, terms, 2, 0)));
    const Expr *differs = build_binary(
        arena, OP_BIT_OR, build_binary(arena, OP_NOT_EQUAL, due, found),
        build_binary(arena, OP_NOT_EQUAL, code_form(arena, FORM_RIGHT_DIVIDE, EXPRS(one, due)),
                     code_form(arena, FORM_RIGHT_DIVIDE, EXPRS(one, found))));
    const Stmt *repair = build_if(arena, code_call(arena, "any", EXPRS(differs)),
                                  serial_totals(lanes, factor, terms, totals), NULL);
    VECTOR_PUSH(arena, lanes->out, repair);
    return totals;
}

const Expr *scan_totals(Lanes *lanes, const Fold *fold, const Expr *all)
{
    const char *function = fold->kind == FOLD_SUM ? "cumsum" : "cumprod";
    return fold->factor
               ? filtered(lanes, fold, all)
               : lanes_keep(lanes, "totals", code_call(lanes->arena, function, EXPRS(all)));
}

const Expr *scan_results(Arena *arena, const Expr *totals)
{
    return from_to(arena, totals, 2, 0);
}

Value scan_value(Lanes *lanes, const Fold *scan)
{
    Arena *arena = lanes->arena;
    const Loop *loop = lanes->loops[0];
    const Expr *array = scan->target->operands.items[0];
    checks_require_defined(&lanes->checks, array, true);
    checks_require(&lanes->checks, array, VALUE_REAL | VALUE_DOUBLE);
    lanes_require_class(lanes, scan->terms.items[0], NULL);
    lanes_target(lanes, scan->target);
    const Expr *start = expr_substitute(
        arena, scan->target, loop->counter,
        code_index(arena, build_variable(arena, loop->counter), EXPRS(build_integer(arena, 1))));
    const Expr *all = code_stack(arena, EXPRS(start, lanes_column(lanes, scan->terms.items[0])));
    return (Value){scan_results(arena, scan_totals(lanes, scan, all)), 1};
}
