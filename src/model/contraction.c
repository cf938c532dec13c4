/* Recognising tensor contractions by what their accesses depend on. */
#include "model/contraction.h"

#include "effects/effects.h"
#include "effects/library.h"
#include "model/pairs.h"
#include "model/stride.h"

typedef struct {
    const NestModel *model;
    Contraction *contraction;
    const Expr *obstacle;
    bool has_choice; /* the statement may skip a part of itself */
} Matcher;

static const Refusal *mismatch(const NestModel *model, Span span, const char *why)
{
    return refusal_new(model->site.unit->arena, span, "no-contraction", "%s", why);
}

static bool depends_on(const Contraction *contraction, const Expr *expr, ContractionAxis axis)
{
    return expr_mentions(expr, contraction->statement->loops[contraction->loops[axis]]->counter);
}

static bool is_load(const Expr *expr)
{
    return expr->kind == EXPR_ELEMENT || expr->kind == EXPR_MEMBER ||
           (expr->kind == EXPR_UNARY && expr->as.op == OP_DEREFERENCE);
}

/* Whether the expression uses the target or a temporary of the statement. */
static bool is_changing(const Contraction *contraction, const Expr *expr)
{
    if (expr_equal(expr, contraction->target) || expr->kind == EXPR_ASSIGN)
        return true;
    for (int i = 0; expr->kind == EXPR_VARIABLE && i < contraction->statement->accesses.count;
         i++) {
        const Array *array = contraction->statement->accesses.items[i]->array;
        if (array->is_hidden && array->is_written && expr_variable(array->base) == expr->as.symbol)
            return true;
    }
    for (int i = 0; i < expr->operands.count; i++)
        if (is_changing(contraction, expr->operands.items[i]))
            return true;
    return false;
}

static bool has_load(const Expr *expr)
{
    for (int i = 0; i < expr->operands.count; i++)
        if (has_load(expr->operands.items[i]))
            return true;
    return is_load(expr);
}

static void add_operand(const Matcher *matcher, const Expr *expr, ContractionAxis axis)
{
    Contraction *contraction = matcher->contraction;
    for (int i = 0; i < contraction->operands.count; i++)
        if (expr_equal(contraction->operands.items[i].expr, expr))
            return;
    VECTOR_PUSH(matcher->model->arena, &contraction->operands, (Operand){expr, axis});
}

/* An operand's loads are checked apart from what it computes. */
static bool is_checked_load(const Expr *expr, const void *context)
{
    (void)context;
    return is_load(expr);
}

/* Whether a call is harmless in the lanes beyond the edge. */
static bool accepts_zeroes(const Unit *unit, const Expr *call)
{
    return effects_calls_library(unit, call, LIBRARY_PLAIN) ||
           effects_calls_library(unit, call, LIBRARY_TOTAL);
}

static bool find_lazy_operator(const Expr *expr, void *found)
{
    *(bool *)found |=
        expr->kind == EXPR_CONDITIONAL ||
        (expr->kind == EXPR_BINARY && (expr->as.op == OP_AND || expr->as.op == OP_OR));
    return true;
}

static bool find_branch(const Stmt *stmt, void *found)
{
    *(bool *)found |= stmt->kind != STMT_BLOCK && stmt_child_count(stmt) > 0;
    return true;
}

static bool find_operand(const Expr *expr, void *context)
{
    Matcher *matcher = context;
    const Contraction *contraction = matcher->contraction;
    if (expr_equal(expr, contraction->target))
        return false;
    const bool by_row = depends_on(contraction, expr, AXIS_ROW),
               by_column = depends_on(contraction, expr, AXIS_COLUMN);
    const bool is_number = type_is_arithmetic(expr->type) && expr->type->kind != TYPE_BOOLEAN;
    const bool is_comparison =
        expr->kind == EXPR_BINARY &&
        (operator_compares(expr->as.op) || expr->as.op == OP_AND || expr->as.op == OP_OR);
    const bool is_fixed = !is_changing(contraction, expr);
    if (by_row != by_column && is_number && !is_comparison && is_fixed && has_load(expr)) {
        if (matcher->has_choice &&
            !can_speculate_given(matcher->model->site.unit, expr, is_checked_load, NULL))
            matcher->obstacle = expr;
        add_operand(matcher, expr, by_row ? AXIS_ROW : AXIS_COLUMN);
        return false;
    }
    /* Lanes beyond the edge compute on zeroes, which must be harmless. */
    const bool divides = expr->kind == EXPR_BINARY &&
                         (expr->as.op == OP_DIVIDE || expr->as.op == OP_REMAINDER) &&
                         (depends_on(contraction, expr->operands.items[1], AXIS_ROW) ||
                          depends_on(contraction, expr->operands.items[1], AXIS_COLUMN) ||
                          is_changing(contraction, expr->operands.items[1]));
    const bool may_fail = expr->kind == EXPR_CALL && (by_row || by_column || !is_fixed) &&
                          !accepts_zeroes(matcher->model->site.unit, expr);
    if (divides || may_fail || (is_load(expr) && (by_row || by_column || !is_fixed)) ||
        expr->kind == EXPR_OPAQUE)
        matcher->obstacle = expr;
    return !is_load(expr);
}

static bool find_integer_division(const Expr *expr, void *found)
{
    *(bool *)found |= expr->kind == EXPR_BINARY && expr->type->kind == TYPE_INTEGER &&
                      (expr->as.op == OP_DIVIDE || expr->as.op == OP_REMAINDER);
    return !is_load(expr);
}

static bool find_compound_division(const Stmt *stmt, void *found)
{
    *(bool *)found |= stmt->kind == STMT_ASSIGN &&
                      (stmt->as.assign.op == OP_DIVIDE || stmt->as.assign.op == OP_REMAINDER);
    return true;
}

/* Packing evaluates an operand at every instance, so the source must do so too. */
static bool is_always_made(const Unit *unit, const ModelStatement *statement, const Access *access)
{
    for (int i = 0; i < statement->accesses.count; i++) {
        const Access *other = statement->accesses.items[i];
        if (other->is_certain && other->expr && access->expr &&
            expr_equal(other->expr, access->expr) &&
            !poly_map_is_empty(isl_map_copy(other->relation))) {
            g_autoptr(isl_set) made = isl_map_domain(isl_map_copy(other->relation));
            if (poly_is_subset(statement->domain, made))
                return true;
        }
    }
    return access->array->is_hidden ||
           (!access->array->rank && (!access->expr || can_speculate(unit, access->expr)));
}

static const Access *find_target(const ModelStatement *statement)
{
    const Access *target = NULL;
    for (int i = 0; i < statement->accesses.count; i++) {
        const Access *access = statement->accesses.items[i];
        if (!access->is_write || access->array->is_hidden)
            continue;
        if (!access->expr || !access->is_exact ||
            (target && !expr_equal(target->expr, access->expr)))
            return NULL;
        target = access;
    }
    return target;
}

static bool find_axes(const ModelStatement *statement, const Access *target, int *loops)
{
    int found[AXES] = {0};
    for (int depth = statement->depth - AXES; depth < statement->depth; depth++) {
        const Stride stride = stride_of(target, depth);
        const ContractionAxis axis = stride == STRIDE_NONE   ? AXIS_DEPTH
                                     : stride == STRIDE_UNIT ? AXIS_COLUMN
                                                             : AXIS_ROW;
        const ContractionAxis slot =
            axis != AXIS_DEPTH && found[axis] ? AXIS_ROW + AXIS_COLUMN - axis : axis;
        found[slot] += ABS(statement->loops[depth]->step) == 1;
        loops[slot] = depth;
    }
    return found[AXIS_ROW] == 1 && found[AXIS_COLUMN] == 1 && found[AXIS_DEPTH] == 1;
}

/* Whether each of two loops has operands of its own, and they share none. */
static bool are_sides(const ModelStatement *statement, const Access *target, int row, int column)
{
    bool has[2][2] = {{false}}; /* by whether an operand follows the row, and the column */
    for (int i = 0; i < statement->accesses.count; i++) {
        const Access *access = statement->accesses.items[i];
        if (access->array != target->array)
            has[stride_of(access, row) != STRIDE_NONE][stride_of(access, column) != STRIDE_NONE] =
                true;
    }
    return has[1][0] && has[0][1] && !has[1][1];
}

bool contraction_suggest(const ModelStatement *statement, int loops[AXES])
{
    const Access *target = find_target(statement);
    if (!target)
        return false;
    int depth = statement->depth - 1;
    while (depth >= 0 && stride_of(target, depth) != STRIDE_NONE)
        depth--;
    for (int column = statement->depth - 1; depth >= 0 && column >= 0; column--)
        for (int row = statement->depth - 1; row >= 0; row--)
            if (stride_of(target, column) != STRIDE_NONE && stride_of(target, row) == STRIDE_FAR &&
                are_sides(statement, target, row, column)) {
                loops[AXIS_ROW] = row;
                loops[AXIS_COLUMN] = column;
                loops[AXIS_DEPTH] = depth;
                return true;
            }
    return false;
}

const Refusal *contraction_match(const NestModel *model, const ModelStatement *statement,
                                 Contraction *contraction)
{
    const Span span = statement->stmt->span;
    const Access *target = statement->depth >= AXES && !stmt_loop_depth(statement->stmt)
                               ? find_target(statement)
                               : NULL;
    *contraction = (Contraction){.statement = statement, .target = target ? target->expr : NULL};
    if (!target || !type_is_arithmetic(target->array->type) || expr_is_bit_field(target->expr) ||
        !find_axes(statement, target, contraction->loops))
        return mismatch(model, span,
                        "needs three loops around an update of an element that two of them index");
    for (int i = 0; i < target->expr->operands.count; i++)
        if (is_changing(contraction, target->expr->operands.items[i]))
            return mismatch(
                model, span,
                "the updated element is indexed through a temporary; apply forward first");
    bool divides = false, is_conditional = false;
    for (int i = 0; i < statement->accesses.count; i++) {
        const Access *access = statement->accesses.items[i];
        is_conditional |= !access->is_certain;
        if (!access->is_exact || !is_always_made(model->site.unit, statement, access))
            return mismatch(
                model, span,
                "an access here depends on the data, so its operand cannot be packed in advance");
    }
    if (is_conditional)
        stmt_walk_exprs(statement->stmt, find_integer_division, &divides);
    stmt_walk(statement->stmt, find_compound_division, &divides);
    Matcher matcher = {.model = model, .contraction = contraction};
    stmt_walk(statement->stmt, find_branch, &matcher.has_choice);
    stmt_walk_exprs(statement->stmt, find_lazy_operator, &matcher.has_choice);
    stmt_walk_exprs(statement->stmt, find_operand, &matcher);
    if (matcher.obstacle || divides)
        return mismatch(model,
                        matcher.obstacle && matcher.obstacle->span.source ? matcher.obstacle->span
                                                                          : span,
                        "this divides by a varying value, calls a function that may fail on one, "
                        "or depends on both the row and the column, so it cannot be packed");
    int sides[2] = {0};
    for (int i = 0; i < contraction->operands.count; i++)
        sides[contraction->operands.items[i].axis]++;
    return sides[AXIS_ROW] && sides[AXIS_COLUMN]
               ? NULL
               : mismatch(model, span, "no operand is shared along both the rows and the columns");
}

const Refusal *contraction_check(NestModel *model, const Contraction *contraction)
{
    const ModelStatement *statement = contraction->statement;
    const Access *target = find_target(statement);
    for (int i = 0; i < statement->accesses.count; i++) {
        const Access *access = statement->accesses.items[i];
        if (access->array != target->array)
            continue;
        isl_map *pairs = isl_map_apply_range(isl_map_copy(target->relation),
                                             isl_map_reverse(isl_map_copy(access->relation)));
        pairs = isl_map_intersect_params(dependence_within(pairs, statement->depth - AXES),
                                         isl_set_copy(model->context));
        if (expr_equal(access->expr, target->expr)) {
            isl_map *same = isl_map_copy(pairs);
            for (int axis = AXIS_ROW; axis <= AXIS_COLUMN; axis++)
                same = isl_map_equate(same, isl_dim_in, contraction->loops[axis], isl_dim_out,
                                      contraction->loops[axis]);
            pairs = isl_map_subtract(pairs, same);
        }
        if (!poly_map_is_empty(pairs))
            return refusal_new(model->site.unit->arena, access->stmt->span, "dependence",
                               "'%s' may be an element that this nest updates as '%s'; "
                               "tile(separate=free) separates the tiles where it is not",
                               expr_describe(model->site.unit->arena, access->expr),
                               expr_describe(model->site.unit->arena, target->expr));
    }
    return model_refusal(model);
}
