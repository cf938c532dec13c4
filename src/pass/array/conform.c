/* Gives arrays that meet in array assignments the same bounds in the text, so that the loops which
 * `scalarize` makes of them can be fused.
 *
 *     f = u;  p = f    ->    f(1:size(f)) = u(1:size(f));  p(1:size(f)) = f(1:size(f))
 *
 * One guard tests that the bounds are the same. Then no assignment reallocates its target, and
 * nothing else in the code can, so they stay the same throughout. */
#include "lang/language.h"
#include "rewrite/sections.h"

/* A dimension that some assignment takes whole. */
typedef struct {
    const Expr *array;
    int dimension;
    int leader; /* the first of the axes that it must agree with */
} WholeDimension;

/* Two extents that must be equal. */
typedef struct {
    const Expr *target, *source;
    Span span;
} Fit;

typedef struct {
    const Site *site;
    Arena *arena;
    VECTOR(WholeDimension) axes;
    ExprList operands; /* the arrays and sections that have axes */
    VECTOR(Fit) fits;
    Guard needs;
    const Stmt *obstacle;
    int assignments;
} Shapes;

static const Expr *array_of(const Expr *operand)
{
    return operand->kind == EXPR_ELEMENT ? operand->operands.items[0] : operand;
}

/* Whether its bounds can be asked for before the code, once it is known to be allocated. */
static bool can_ask(const Shapes *shapes, const Expr *array)
{
    const Unit *unit = shapes->site->unit;
    if (array->kind == EXPR_MEMBER)
        return !array->as.member.is_indirect &&
               !language_is_allocatable(unit, array->operands.items[0]) &&
               can_ask(shapes, array->operands.items[0]);
    return array->kind == EXPR_VARIABLE && !array->as.symbol->is_indirect &&
           !array->as.symbol->may_be_absent && !language_is_assumed_size(unit, array) &&
           !stmt_declares(shapes->site->stmt, array->as.symbol);
}

static bool takes_whole(const Expr *operand, int dimension)
{
    const Expr *range =
        operand->kind == EXPR_ELEMENT ? operand->operands.items[dimension + 1] : NULL;
    for (int i = 0; range && i < 3; i++)
        if (range->kind != EXPR_RANGE || range->operands.items[i]->kind != EXPR_ABSENT)
            return false;
    return true;
}

static int find_axis(Shapes *shapes, const Expr *array, int dimension)
{
    for (int i = 0; i < shapes->axes.count; i++)
        if (shapes->axes.items[i].dimension == dimension &&
            expr_equal(shapes->axes.items[i].array, array))
            return i;
    int number = shapes->axes.count;
    VECTOR_PUSH(shapes->arena, &shapes->axes, (WholeDimension){array, dimension, number});
    return number;
}

/* The axis that an operand's `position`th range runs along; -1 if it takes only a part. */
static int axis_at(Shapes *shapes, const Expr *operand, int position)
{
    const Expr *array = array_of(operand);
    for (int i = 0; i < array->type->rank; i++) {
        bool is_range = array == operand || operand->operands.items[i + 1]->kind == EXPR_RANGE;
        if (is_range && position-- == 0)
            return takes_whole(operand, i) ? find_axis(shapes, array, i) : -1;
    }
    return -1;
}

static void join(Shapes *shapes, int one, int other)
{
    WholeDimension *axes = shapes->axes.items;
    int a = axes[one].leader, b = axes[other].leader;
    for (int i = 0; i < shapes->axes.count; i++)
        if (axes[i].leader == MAX(a, b))
            axes[i].leader = MIN(a, b);
}

static void require_equal(Shapes *shapes, const Expr *one, const Expr *other)
{
    if (!expr_equal(one, other))
        VECTOR_PUSH(shapes->arena, &shapes->needs.conditions,
                    build_binary(shapes->arena, OP_EQUAL, one, other));
}

static const Expr *extent_of(Arena *arena, const WholeDimension *axis)
{
    const Expr *known = axis->array->type->dimensions[axis->dimension].extent;
    return known ? known
                 : build_intrinsic(arena, INTRINSIC_EXTENT, axis->array,
                                   build_integer(arena, axis->dimension));
}

static const Expr *lower_of(const Shapes *shapes, const WholeDimension *axis)
{
    return sections_triplets(shapes->site->unit, axis->array).items[axis->dimension].first;
}

/* Where no operand is whole along a dimension, an allocatable target must fit a section. */
static void note_fit(Shapes *shapes, const WholeDimension *target, const Expr *source, int position)
{
    Triplet range = sections_triplets(shapes->site->unit, source).items[position];
    const Expr *extent = sections_extent(shapes->arena, range);
    if (!can_speculate(shapes->site->unit, sections_without_shapes(shapes->arena, extent)))
        extent = speculation_widen(shapes->site->unit, extent, &type_long);
    VECTOR_PUSH(shapes->arena, &shapes->fits,
                (Fit){extent_of(shapes->arena, target), extent, source->span});
}

/* Returns whether the guard makes sure that the target has the shape of the value. */
static bool note_assignment(Shapes *shapes, const Stmt *assignment, bool may_reshape)
{
    Operands operands = {0};
    const ExprList *arrays = &operands.arrays;
    const Expr *target = assignment->as.assign.target;
    sections_add_operands(shapes->site->unit, target, &operands);
    sections_add_operands(shapes->site->unit, assignment->as.assign.value, &operands);
    for (int i = 0; i < arrays->count; i++)
        if (!can_ask(shapes, array_of(arrays->items[i])) ||
            arrays->items[i]->type->rank != target->type->rank)
            return false;
    if (operands.obstacle || (may_reshape && arrays->count < 2))
        return false;
    shapes->assignments++;
    for (int position = 0; position < target->type->rank; position++) {
        int first = -1, whole = 0;
        for (int i = 0; i < arrays->count; i++) {
            int axis = axis_at(shapes, arrays->items[i], position);
            whole += axis >= 0;
            first = first < 0 ? axis : first;
            if (axis >= 0)
                join(shapes, first, axis);
        }
        if (may_reshape && whole == 1)
            note_fit(shapes, &shapes->axes.items[first], arrays->items[1], position);
    }
    for (int i = 0; i < arrays->count; i++)
        VECTOR_PUSH(shapes->arena, &shapes->operands, arrays->items[i]);
    return true;
}

static const Stmt *reshaping_in(const Shapes *shapes, const Stmt *stmt)
{
    const Stmt *masked = language_masked(shapes->site->unit, stmt);
    return masked && masked->kind == STMT_ASSIGN ? masked : NULL;
}

static bool note_stmt(const Stmt *stmt, void *context)
{
    Shapes *shapes = context;
    const Unit *unit = shapes->site->unit;
    const Stmt *reshaping = reshaping_in(shapes, stmt);
    bool is_in_way = stmt->is_directed || stmt->kind == STMT_GUARD;
    if (reshaping)
        is_in_way |= !note_assignment(shapes, reshaping, true);
    else if (stmt->kind == STMT_ASSIGN && stmt->as.assign.target->type->rank)
        note_assignment(shapes, stmt, false);
    if (stmt->kind == STMT_OPAQUE && !stmt->as.opaque.is_inert) {
        const Stmt *meaning = language_masked(unit, stmt);
        is_in_way |= !meaning || effects_of_stmt(unit, meaning).unknown_call;
    }
    for (int i = 0; stmt->kind != STMT_OPAQUE && i < stmt_expr_count(stmt); i++)
        is_in_way |= effects_of_expr(unit, stmt_expr(stmt, i)).unknown_call != NULL;
    if (is_in_way && !shapes->obstacle)
        shapes->obstacle = stmt;
    return stmt->kind != STMT_OPAQUE;
}

/* Two lower bounds that are both written as numbers need not agree. */
static const Expr *shared_lower(const Shapes *shapes, const WholeDimension *axis)
{
    const Expr *own = lower_of(shapes, axis);
    const Expr *leading = lower_of(shapes, &shapes->axes.items[axis->leader]);
    int64_t value = 0;
    return expr_constant(own, &value) && expr_constant(leading, &value) ? own : leading;
}

static const Expr *spell_out(const Expr *operand, void *context)
{
    Shapes *shapes = context;
    Arena *arena = shapes->arena;
    bool is_noted = false;
    for (int i = 0; i < shapes->operands.count; i++)
        is_noted |= shapes->operands.items[i] == operand;
    if (!is_noted)
        return operand->type->rank ? NULL : operand;
    const Expr *array = array_of(operand);
    ExprList parts = {0};
    VECTOR_PUSH(arena, &parts, array);
    for (int i = 0; i < array->type->rank; i++) {
        if (!takes_whole(operand, i)) {
            VECTOR_PUSH(arena, &parts, operand->operands.items[i + 1]);
            continue;
        }
        int number = find_axis(shapes, array, i);
        const WholeDimension *axis = &shapes->axes.items[number];
        const Expr *first = shared_lower(shapes, axis);
        const Expr *extent = extent_of(arena, &shapes->axes.items[axis->leader]);
        const Expr *range[] = {first, build_offset(arena, build_sum(arena, first, extent), -1),
                               build_expr(arena, EXPR_ABSENT, &type_void, NULL, 0)};
        VECTOR_PUSH(arena, &parts,
                    build_expr(arena, EXPR_RANGE, type_array(arena, &type_int, &(Dimension){0}, 1),
                               range, 3));
    }
    int rank = operand->type->rank;
    Expr *section = build_expr(
        arena, EXPR_ELEMENT,
        type_array(arena, array->type->element, ARENA_ARRAY(arena, Dimension, rank), rank),
        parts.items, parts.count);
    section->span = operand->span;
    return section;
}

static const Stmt *rewrite_stmt(const Stmt *stmt, void *context)
{
    Shapes *shapes = context;
    const Stmt *reshaping = reshaping_in(shapes, stmt);
    if (!reshaping)
        return stmt->kind == STMT_OPAQUE   ? stmt
               : stmt->kind == STMT_ASSIGN ? stmt_map_exprs(shapes->arena, stmt, spell_out, shapes)
                                           : NULL;
    Stmt *plain =
        stmt_copy(shapes->arena, stmt_map_exprs(shapes->arena, reshaping, spell_out, shapes));
    plain->span = stmt->span;
    return plain;
}

static void require_shapes(Shapes *shapes)
{
    Arena *arena = shapes->arena;
    for (int i = 0; i < shapes->operands.count; i++) {
        const Expr *array = array_of(shapes->operands.items[i]);
        bool is_new = language_is_allocatable(shapes->site->unit, array);
        for (int k = 0; k < i && is_new; k++)
            is_new = !expr_equal(array_of(shapes->operands.items[k]), array);
        if (is_new)
            VECTOR_PUSH(arena, &shapes->needs.conditions, sections_is_allocated(arena, array));
    }
    for (int i = 0; i < shapes->axes.count; i++) {
        const WholeDimension *axis = &shapes->axes.items[i];
        require_equal(shapes, lower_of(shapes, axis), shared_lower(shapes, axis));
        require_equal(shapes, extent_of(arena, axis),
                      extent_of(arena, &shapes->axes.items[axis->leader]));
    }
    for (int i = 0; i < shapes->fits.count; i++)
        require_equal(shapes, shapes->fits.items[i].target, shapes->fits.items[i].source);
}

static Verdict propose(const PassContext *context, const Site *site, const PassArgs *args)
{
    (void)context, (void)args;
    Shapes shapes = {.site = site, .arena = site->unit->arena};
    if (site->unit->rules.has_array_syntax)
        stmt_walk(site->stmt, note_stmt, &shapes);
    require_shapes(&shapes);
    if (shapes.assignments < 2 || shapes.needs.conditions.count == 0)
        return rewrite_not_applicable(site);
    if (shapes.obstacle)
        return pass_refuse(site, shapes.obstacle->span, "reshapes",
                           "this may change the shape of an array; aim the pass at the array "
                           "assignments alone");
    const Stmt *result = stmt_map(shapes.arena, site->stmt, rewrite_stmt, &shapes);
    Effects effects = effects_of_stmt(site->unit, result);
    for (int i = 0; i < shapes.fits.count; i++) {
        const Expr *extent = sections_without_shapes(shapes.arena, shapes.fits.items[i].source);
        if (!can_speculate(site->unit, extent) || rewrite_uses_local(site->stmt, extent) ||
            !effects_leave_alone(site->unit, &effects, extent))
            return pass_refuse(site, shapes.fits.items[i].span, "reshapes",
                               "the size of this section may change, and its target's with it");
    }
    Verdict verdict =
        pass_accept(site, result, "gave %d array assignments the same bounds", shapes.assignments);
    verdict.needs = shapes.needs;
    return verdict;
}

const Pass pass_conform = {
    .name = "conform",
    .summary = "give Fortran's array assignments the same bounds, so that their loops can be fused",
    .reach = REACH_ROUTINE,
    .before = "f = u * u\np = p + f",
    .after =
        "f(1:size(f)) = u(1:size(f)) * u(1:size(f))\np(1:size(f)) = p(1:size(f)) + f(1:size(f))",
    .propose = propose,
};
