/* Reductions and scans (folds): sums, minima and maxima, lists and histograms.
 *
 * cumsum and cumprod work in order in every engine, so they give the loop's own result, bit for
 * bit. sum does not. */
#include "matlab/vectorizer/lanes.h"

/* target + a - b, as the terms a and -b */
static bool match_terms(Arena *arena, const Expr *value, const Expr *target, Fold *fold)
{
    value = expr_strip(value);
    const Infix *infix = infix_of(value);
    if (form_equal(value, target))
        return true;
    bool multiplies = infix && (infix->op == OP_MULTIPLY || infix->form == FORM_TIMES);
    FoldKind kind = multiplies ? FOLD_PRODUCT : FOLD_SUM;
    if (!infix || !(multiplies || infix->binding == BIND_ADD) || (fold->kind && fold->kind != kind))
        return false;
    fold->kind = kind;
    const Expr *left = value->operands.items[0], *right = value->operands.items[1];
    if (infix->op != OP_SUBTRACT && form_equal(right, target))
        right = left;
    else if (!match_terms(arena, left, target, fold))
        return false;
    VECTOR_PUSH(arena, &fold->terms,
                infix->op == OP_SUBTRACT ? build_unary(arena, OP_NEGATE, right) : right);
    return true;
}

static bool is_pair(const ExprList *list, int first, const Expr *target)
{
    return list->count == first + 2 && form_equal(list->items[first], target);
}

/* The one term of max(m, x), [r, x] or [r; x]; else NULL. */
static const Expr *match_pair(const Lanes *lanes, const Expr *value, Fold *fold)
{
    const Builtin *builtin = builtin_of(lanes->unit, value);
    const ExprList *parts = &value->operands;
    if (builtin && (g_str_equal(builtin->name, "max") || g_str_equal(builtin->name, "min")) &&
        parts->count == 3) {
        fold->kind = FOLD_EXTREME;
        fold->is_reversed = form_equal(parts->items[2], fold->target);
        return fold->is_reversed || is_pair(parts, 1, fold->target)
                   ? parts->items[2 - fold->is_reversed]
                   : NULL;
    }
    if (form_of(value) != FORM_MATRIX || fold->target->kind != EXPR_VARIABLE || parts->count == 0)
        return NULL;
    const ExprList *row = &parts->items[0]->operands;
    fold->kind = parts->count == 1 ? FOLD_ROW : FOLD_COLUMN;
    if (parts->count == 1)
        return is_pair(row, 0, fold->target) ? row->items[1] : NULL;
    const ExprList *added = &parts->items[1]->operands;
    return parts->count == 2 && row->count == 1 && added->count == 1 &&
                   form_equal(row->items[0], fold->target)
               ? added->items[0]
               : NULL;
}

static const Expr *next_place(Arena *arena, const Expr *list)
{
    return build_binary(arena, OP_ADD, code_call(arena, "numel", EXPRS(list)),
                        build_integer(arena, 1));
}

Fold fold_match(const Lanes *lanes, const Stmt *stmt)
{
    Arena *arena = lanes->arena;
    const Expr *target = stmt->as.assign.target, *value = expr_strip(stmt->as.assign.value);
    Fold fold = {.stmt = stmt, .target = target};
    const Expr *term = NULL;
    if (changes_of_expr(lanes->unit, target).call) /* the same text then names another element */
        return fold;
    if (target->operands.count == 2 &&
        form_equal(target->operands.items[1], next_place(arena, target->operands.items[0]))) {
        fold = (Fold){FOLD_APPEND, stmt, .target = target->operands.items[0]};
        term = value;
    } else if (!match_terms(arena, value, target, &fold)) {
        fold.terms.count = 0;
        term = match_pair(lanes, value, &fold);
        if (!term && target->kind == EXPR_VARIABLE)
            fold = scan_match(lanes, stmt, target);
    }
    if (term)
        VECTOR_PUSH(arena, &fold.terms, term);
    for (int i = 0; i < fold.terms.count; i++)
        if (target->kind == EXPR_VARIABLE && expr_mentions(fold.terms.items[i], target->as.symbol))
            return (Fold){0};
    return fold.terms.count > 0 ? fold : (Fold){0};
}

typedef struct {
    const Symbol *symbol;
    int count;
} Uses;

static bool count_uses(const Expr *expr, void *context)
{
    Uses *uses = context;
    uses->count += expr->kind == EXPR_VARIABLE && expr->as.symbol == uses->symbol;
    return true;
}

static bool keeps_record(const Lanes *lanes, const Stmt *branch, const Symbol *record,
                         const Expr *value)
{
    if (!record)
        return false;
    Uses uses = {record, 0};
    stmt_walk_exprs(lanes->body, count_uses, &uses);
    Changes changes = changes_of_stmt(lanes->unit, branch);
    const StmtList *items = &branch->as.branch.then->as.block.items;
    for (int i = 0; uses.count == 2 && !changes.call && i < items->count; i++)
        if (items->items[i]->kind == STMT_ASSIGN &&
            expr_variable(items->items[i]->as.assign.target) == record)
            return form_equal(items->items[i]->as.assign.value, value) &&
                   !changes_reach(&changes, value);
    return false;
}

const Symbol *fold_record(const Lanes *lanes, const Stmt *branch)
{
    const Expr *test = expr_strip(branch->as.branch.condition);
    if (test->kind != EXPR_BINARY || test->as.op < OP_LESS || test->as.op > OP_GREATER_EQUAL)
        return NULL;
    for (int side = 0; side < 2; side++) {
        const Symbol *record = expr_variable(test->operands.items[side]);
        if (keeps_record(lanes, branch, record, test->operands.items[!side]))
            return record;
    }
    return NULL;
}

static void require_start(Lanes *lanes, const Expr *target, ValueTraits traits)
{
    const Expr *variable = target->kind == EXPR_ELEMENT ? target->operands.items[0] : target;
    checks_require_defined(&lanes->checks, variable, lanes->depth == 0);
    checks_require(&lanes->checks, variable,
                   VALUE_REAL | VALUE_DOUBLE | (variable == target ? traits : 0));
}

/* cummax passes over a NaN, but the loop never replaces a maximum that starts as NaN. */
const Expr *fold_record_test(Lanes *lanes, const Stmt *branch)
{
    Arena *arena = lanes->arena;
    const Expr *test = expr_strip(branch->as.branch.condition);
    bool is_left = expr_variable(test->operands.items[0]) == fold_record(lanes, branch);
    const Expr *record = expr_strip(test->operands.items[!is_left]),
               *value = test->operands.items[is_left];
    require_start(lanes, record, VALUE_SCALAR);
    checks_add(&lanes->checks,
               build_unary(arena, OP_NOT, code_call(arena, "isnan", EXPRS(record))));
    lanes_require_class(lanes, value, NULL);
    const Expr *values = lanes_keep(lanes, "values", lanes_column(lanes, value));
    const Expr *earlier =
        code_range(arena, build_integer(arena, 1),
                   code_offset(arena, form_build(arena, FORM_END, NULL, 0), -1), NULL);
    const Expr *so_far = code_stack(
        arena, EXPRS(record, code_index(arena, values, EXPRS(earlier, build_integer(arena, 1)))));
    so_far = code_call(arena, (test->as.op >= OP_GREATER) != is_left ? "cummax" : "cummin",
                       EXPRS(so_far));
    return build_binary(arena, test->as.op, is_left ? so_far : values, is_left ? values : so_far);
}

/* A column of all terms, in the order in which the loop takes them. */
static const Expr *list_terms(Lanes *lanes, const Fold *fold)
{
    Arena *arena = lanes->arena;
    ExprList columns = {0};
    for (int i = 0; i < fold->terms.count; i++) {
        lanes_require_class(lanes, fold->terms.items[i], NULL);
        const Expr *column = lanes_column(lanes, fold->terms.items[i]);
        VECTOR_PUSH(arena, &columns, column);
    }
    if (columns.count == 1)
        return columns.items[0];
    const Expr *table =
        code_form(arena, FORM_TRANSPOSE, EXPRS(code_row(arena, FORM_MATRIX, columns)));
    return code_call(arena, "reshape",
                     EXPRS(table, code_literal(arena, "[]"), build_integer(arena, 1)));
}

/* accumarray adds in order, but from +0, which would lose the sign of a -0. */
static void write_histogram(Lanes *lanes, const Fold *fold, const Expr *terms)
{
    Arena *arena = lanes->arena;
    const Expr *bins = fold->target->operands.items[0], *all = code_all(arena, bins);
    const Expr *one = build_integer(arena, 1), *subscript = fold->target->operands.items[1];
    const Expr *own = code_range(arena, one, code_call(arena, "numel", EXPRS(bins)), NULL);
    const Expr *signs = code_form(arena, FORM_RIGHT_DIVIDE, EXPRS(one, all));
    const Expr *minus_infinity =
        build_binary(arena, OP_DIVIDE, build_integer(arena, -1), build_integer(arena, 0));
    if (!known_has(&lanes->checks.known, bins, VALUE_NOT_NEGATIVE))
        checks_add(
            &lanes->checks,
            build_unary(arena, OP_NOT,
                        code_call(arena, "any",
                                  EXPRS(build_binary(arena, OP_EQUAL, signs, minus_infinity)))));
    if (lanes_require_class(lanes, subscript, NULL) != CLASS_DOUBLE)
        lanes_refuse(lanes, subscript->span, "class", "'%s' is logical, not a number",
                     lanes_describe(lanes, subscript));
    checks_require_ordinary(&lanes->checks, bins);
    const Expr *places = code_stack(
        arena, EXPRS(code_form(arena, FORM_TRANSPOSE, EXPRS(own)), lanes_column(lanes, subscript)));
    lanes_emit(lanes, all,
               code_call(arena, "accumarray", EXPRS(places, code_stack(arena, EXPRS(all, terms)))));
}

static void write_total(Lanes *lanes, const Fold *fold, const Expr *target, const Expr *all)
{
    Arena *arena = lanes->arena;
    const Private *total = lanes_private(lanes, changes_root(target));
    bool is_read = total && total->storage, is_sum = fold->kind == FOLD_SUM;
    if (lanes->may_reassociate && !is_read && !fold->factor) {
        lanes_emit(lanes, target, code_call(arena, is_sum ? "sum" : "prod", EXPRS(all)));
        return;
    }
    const Expr *totals = scan_totals(lanes, fold, all);
    lanes_emit(lanes, target, code_last(arena, totals));
    if (is_read)
        lanes_assign(lanes, total, scan_results(arena, totals));
}

static void write_list(Lanes *lanes, const Fold *fold, const Expr *terms)
{
    Arena *arena = lanes->arena;
    const Expr *list = fold->target, *end = form_build(arena, FORM_END, NULL, 0);
    if (fold->kind == FOLD_ROW) {
        lanes_emit(lanes, list,
                   code_row(arena, FORM_MATRIX,
                            EXPRS(list, code_form(arena, FORM_TRANSPOSE, EXPRS(terms)))));
    } else if (fold->kind == FOLD_COLUMN) {
        lanes_emit(lanes, list, code_stack(arena, EXPRS(list, terms)));
    } else {
        const Expr *added = lanes_keep(lanes, "added", terms);
        const Expr *last =
            build_binary(arena, OP_ADD, end, code_call(arena, "numel", EXPRS(added)));
        lanes_emit(lanes,
                   code_index(arena, list,
                              EXPRS(code_range(arena, code_offset(arena, end, 1), last, NULL))),
                   added);
    }
}

/* Of two equal values, such as 0 and -0, max(a, b) gives the second and max of a column the first.
 */
void fold_write(Lanes *lanes, const Fold *fold)
{
    Arena *arena = lanes->arena;
    require_start(lanes, fold->target, fold->kind <= FOLD_EXTREME ? VALUE_SCALAR : 0);
    const Expr *terms = list_terms(lanes, fold);
    if (fold->kind > FOLD_EXTREME) {
        write_list(lanes, fold, terms);
    } else if (fold->target->kind == EXPR_ELEMENT &&
               !lanes_is_fixed(lanes, fold->target->operands.items[1])) {
        write_histogram(lanes, fold, terms);
    } else {
        const Expr *target = fold->target->kind == EXPR_ELEMENT
                                 ? lanes_target(lanes, fold->target).expr
                                 : fold->target;
        const Expr *all = code_stack(arena, EXPRS(target, terms));
        if (fold->kind == FOLD_EXTREME)
            lanes_emit(
                lanes, target,
                code_call(arena, form_callee(expr_strip(fold->stmt->as.assign.value)),
                          EXPRS(fold->is_reversed ? all : code_call(arena, "flipud", EXPRS(all)))));
        else
            write_total(lanes, fold, target, all);
    }
    lanes->has_committed = true;
}
