/* Array expressions, taken apart into their elements. */
#include "rewrite/sections.h"

#include "lang/language.h"

static bool is_whole(const Expr *expr)
{
    return expr->kind == EXPR_VARIABLE ||
           (expr->kind == EXPR_MEMBER && !expr->operands.items[0]->type->rank);
}

static bool is_section(const Expr *expr)
{
    return expr->kind == EXPR_ELEMENT && is_whole(expr_strip(expr->operands.items[0]));
}

static void add_section(const Unit *unit, const Expr *expr, Operands *operands)
{
    VECTOR_PUSH(unit->arena, &operands->arrays, expr);
    for (int i = 1; expr->kind == EXPR_ELEMENT && i < expr->operands.count; i++) {
        const Expr *subscript = expr->operands.items[i];
        if (subscript->type->rank && subscript->kind != EXPR_RANGE)
            operands->obstacle = subscript;
    }
}

void sections_add_operands(const Unit *unit, const Expr *expr, Operands *operands)
{
    bool is_call = expr->kind == EXPR_CALL && language_is_elemental(unit, expr);
    const Type *element = expr->type->rank ? expr->type->element : expr->type;
    const Symbol *variable = expr_variable(expr);
    bool is_operator = expr->kind == EXPR_UNARY || expr->kind == EXPR_BINARY ||
                       expr->kind == EXPR_PAREN || expr->kind == EXPR_MACRO;
    bool is_usable = type_is_arithmetic(element) && !element->is_volatile &&
                     !(variable && variable->may_be_absent);
    if (is_usable && !expr->type->rank)
        VECTOR_PUSH(unit->arena, &operands->scalars, expr);
    else if (is_usable && (is_whole(expr) || is_section(expr)))
        add_section(unit, expr, operands);
    else if (is_usable && (is_call || is_operator))
        for (int i = is_call; i < expr->operands.count; i++)
            sections_add_operands(unit, expr->operands.items[i], operands);
    else
        operands->obstacle = expr;
}

static Triplet whole_dimension(Arena *arena, const Expr *array, int index)
{
    const Dimension *dimension = &array->type->dimensions[index];
    const Expr *number = build_integer(arena, index);
    const Expr *first = dimension->lower
                            ? dimension->lower
                            : build_intrinsic(arena, INTRINSIC_LOWER_BOUND, array, number);
    const Expr *extent = dimension->extent
                             ? dimension->extent
                             : build_intrinsic(arena, INTRINSIC_EXTENT, array, number);
    return (Triplet){first, build_offset(arena, build_sum(arena, first, extent), -1),
                     build_integer(arena, 1)};
}

TripletList sections_triplets(const Unit *unit, const Expr *array)
{
    TripletList triplets = {0};
    const Expr *whole = array->kind == EXPR_ELEMENT ? array->operands.items[0] : array;
    for (int i = 0; i < whole->type->rank; i++) {
        const Expr *range = whole == array ? NULL : array->operands.items[i + 1];
        if (range && range->kind != EXPR_RANGE)
            continue;
        Triplet triplet = whole_dimension(unit->arena, whole, i);
        const Expr **parts[] = {&triplet.first, &triplet.last, &triplet.step};
        for (int k = 0; range && k < 3; k++)
            if (range->operands.items[k]->kind != EXPR_ABSENT)
                *parts[k] = range->operands.items[k];
        VECTOR_PUSH(unit->arena, &triplets, triplet);
    }
    return triplets;
}

static bool is_literal(const Expr *expr, int64_t wanted)
{
    int64_t value = 0;
    return expr_constant(expr, &value) && value == wanted;
}

/* The expression without a literal that is added to it; NULL if it is all a literal. */
static const Expr *without_offset(const Expr *expr, int64_t *offset)
{
    if (expr_constant(expr, offset))
        return NULL;
    expr = expr_strip(expr);
    bool is_sum =
        expr->kind == EXPR_BINARY && (expr->as.op == OP_ADD || expr->as.op == OP_SUBTRACT);
    if (!is_sum || !expr_constant(expr->operands.items[1], offset)) {
        *offset = 0;
        return expr;
    }
    *offset *= expr->as.op == OP_ADD ? 1 : -1;
    return expr->operands.items[0];
}

bool sections_distance(const Expr *a, const Expr *b, int64_t *difference)
{
    int64_t one = 0, other = 0;
    a = without_offset(a, &one);
    b = without_offset(b, &other);
    return (a && b ? expr_equal(a, b) : a == b) && !__builtin_sub_overflow(one, other, difference);
}

const Expr *sections_extent(Arena *arena, Triplet triplet)
{
    const Expr *span =
        build_sum(arena, build_difference(arena, triplet.last, triplet.first), triplet.step);
    return is_literal(triplet.step, 1) ? span : build_binary(arena, OP_DIVIDE, span, triplet.step);
}

const Expr *sections_is_allocated(Arena *arena, const Expr *array)
{
    static const Symbol allocated = {
        .name = "allocated", .kind = SYMBOL_ROUTINE, .type = &type_boolean, .purity = PURITY_PURE};
    return build_expr(arena, EXPR_CALL, &type_boolean,
                      (const Expr *[]){build_variable(arena, &allocated), array}, 2);
}

static const Expr *hide_shape(const Expr *expr, void *arena)
{
    if (expr->kind != EXPR_INTRINSIC ||
        (expr->as.intrinsic != INTRINSIC_LOWER_BOUND && expr->as.intrinsic != INTRINSIC_EXTENT))
        return NULL;
    const Expr *array = expr->operands.items[0];
    while (array->kind == EXPR_MEMBER)
        array = array->operands.items[0];
    return array->kind == EXPR_VARIABLE ? build_integer(arena, 1) : NULL;
}

const Expr *sections_without_shapes(Arena *arena, const Expr *expr)
{
    return expr_map(arena, expr, hide_shape, arena);
}

Traversal sections_traverse(const Unit *unit, const Expr *array)
{
    Arena *arena = unit->arena;
    Traversal traversal = {unit, sections_triplets(unit, array), {0}};
    for (int i = 0; i < traversal.ranges.count; i++) {
        Triplet *range = &traversal.ranges.items[i];
        if (!is_literal(range->step, 1))
            *range = (Triplet){build_integer(arena, 0),
                               build_offset(arena, sections_extent(arena, *range), -1),
                               build_integer(arena, 1)};
        const Symbol *counter = symbol_fresh(arena, arena_printf(arena, "i%d", i + 1),
                                             type_common(range->first->type, range->last->type));
        VECTOR_PUSH(arena, &traversal.counters, counter);
    }
    return traversal;
}

static const Expr *subscript_at(const Traversal *traversal, int dimension, Triplet own)
{
    Arena *arena = traversal->unit->arena;
    const Expr *counter = build_variable(arena, traversal->counters.items[dimension]);
    const Expr *start = traversal->ranges.items[dimension].first;
    int64_t shift = 0;
    if (is_literal(own.step, 1) && sections_distance(own.first, start, &shift))
        return build_offset(arena, counter, shift);
    const Expr *done = build_difference(arena, counter, start);
    if (is_literal(own.step, -1))
        return build_difference(arena, own.first, done);
    return build_sum(arena, build_product(arena, done, own.step), own.first);
}

static const Expr *element_of_section(const Traversal *traversal, const Expr *array)
{
    const Expr *whole = array->kind == EXPR_ELEMENT ? array->operands.items[0] : array;
    TripletList own = sections_triplets(traversal->unit, array);
    ExprList operands = {0};
    VECTOR_PUSH(traversal->unit->arena, &operands, whole);
    for (int i = 0, dimension = 0; i < whole->type->rank; i++) {
        const Expr *subscript = whole == array ? NULL : array->operands.items[i + 1];
        if (!subscript || subscript->kind == EXPR_RANGE) {
            subscript = subscript_at(traversal, dimension, own.items[dimension]);
            dimension++;
        }
        VECTOR_PUSH(traversal->unit->arena, &operands, subscript);
    }
    Expr *element = build_expr(traversal->unit->arena, EXPR_ELEMENT, array->type->element,
                               operands.items, operands.count);
    element->span = array->span;
    return element;
}

const Expr *sections_element(const Traversal *traversal, const Expr *expr)
{
    Arena *arena = traversal->unit->arena;
    if (!expr->type->rank)
        return expr;
    if (expr->kind == EXPR_MACRO)
        return sections_element(traversal, expr->operands.items[0]);
    if (is_whole(expr) || is_section(expr))
        return element_of_section(traversal, expr);
    Expr *element = build_expr(arena, expr->kind, expr->type->element, expr->operands.items,
                               expr->operands.count);
    element->as = expr->as;
    element->span = expr->span;
    for (int i = 0; i < expr->operands.count; i++)
        element->operands.items[i] = sections_element(traversal, expr->operands.items[i]);
    return element;
}

const Stmt *sections_loops(const Traversal *traversal, const Stmt *body, bool is_backward)
{
    Arena *arena = traversal->unit->arena;
    for (int i = 0; i < traversal->ranges.count; i++) {
        Triplet range = traversal->ranges.items[i];
        Stmt *loop =
            build_loop(arena, traversal->counters.items[i], is_backward ? range.last : range.first,
                       is_backward ? range.first : range.last,
                       build_integer(arena, is_backward ? -1 : 1), body);
        loop->as.loop.compare = is_backward ? OP_GREATER_EQUAL : OP_LESS_EQUAL;
        loop->span = body->span;
        body = loop;
    }
    return body;
}
