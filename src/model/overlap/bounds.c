/* What a guard can know of the memory that a nest touches through one array: the box around its
 * affine subscripts, else all of an array whose size is known, else what a scan finds. */
#include "model/overlap/overlap.h"

#include "effects/speculation.h"
#include "il/build.h"
#include "lang/language.h"
#include "lang/memory.h"
#include "model/needs.h"

#include <string.h>

const Type overlap_address_type = {.kind = TYPE_INTEGER,
                                   .size = sizeof(void *),
                                   .spelling = ADDRESS_SPELLING,
                                   .is_unsigned = true};

const Expr *overlap_address(Arena *arena, const Expr *place, bool is_end)
{
    const Expr *address = build_unary(arena, OP_ADDRESS, place);
    return build_convert(arena, &overlap_address_type, build_offset(arena, address, is_end));
}

typedef struct {
    bool is_bounded, is_reached, is_certain; /* all accesses, one of them, all */
    bool has_name;
} Accesses;

static Accesses accesses_of(const NestModel *model, const Array *array)
{
    Accesses all = {.is_bounded = true, .is_certain = true};
    for (int i = 0; i < model->accesses.count; i++) {
        const Access *access = model->accesses.items[i];
        if (access->array != array)
            continue;
        all.is_bounded &= access->is_bounded;
        all.is_certain &= access->is_certain;
        all.is_reached |= access->is_reached;
        all.has_name |= !access->is_private;
    }
    return all;
}

/* A pointer in a record can be read wherever another of the record's members is. */
static const Array *witness_of(const NestModel *model, const Array *array)
{
    if (accesses_of(model, array).is_reached)
        return array;
    const Expr *member = expr_strip(array->base);
    if (!array->is_pointee || array->is_table || member->kind != EXPR_MEMBER)
        return NULL;
    while (!member->as.member.through_pointer && !member->as.member.is_indirect &&
           expr_strip(member->operands.items[0])->kind == EXPR_MEMBER)
        member = expr_strip(member->operands.items[0]);
    for (int i = 0; !member->as.member.is_indirect && i < model->accesses.count; i++) {
        const Access *access = model->accesses.items[i];
        const Array *other = access->array;
        const Expr *own = access->expr ? expr_strip(access->expr) : NULL;
        if (access->is_reached && own && own->kind == EXPR_MEMBER && other->is_pointee &&
            expr_equal(own->operands.items[0], member->operands.items[0]))
            return other;
    }
    return NULL;
}

/* The array or the container that all the array's subscripts go into, or NULL. */
static const Expr *container_of(const Array *array)
{
    const Expr *node = NULL;
    for (int i = 0; i < array->steps.count; i++)
        if (array->steps.items[i].subscripts == array->rank)
            node = array->steps.items[i].node;
    return node && node->kind == EXPR_ELEMENT && !node->type->rank &&
                   node->operands.count == array->rank + 1
               ? expr_strip(node->operands.items[0])
               : NULL;
}

static bool is_vector(const Expr *container)
{
    return container->kind == EXPR_MEMBER && strcmp(container->as.member.name, CONTAINER_DATA) == 0;
}

/* A subscript may run on from a member into the next, as far as whet knows. */
static bool has_known_size(const NestModel *model, const Array *array)
{
    const Unit *unit = model->site.unit;
    const Expr *container = array->is_table ? NULL : container_of(array);
    if (!container || is_vector(container))
        return container && array->witness == array;
    if (container->type->kind != TYPE_ARRAY)
        return false;
    if (!unit->rules.has_pointers)
        return array->witness == array && !language_is_assumed_size(unit, container);
    bool has = container->kind == EXPR_VARIABLE;
    for (int i = 0; i < container->type->rank; i++)
        has &= container->type->dimensions[i].extent != NULL;
    return has;
}

static bool can_scan(const NestModel *model, const Array *array)
{
    const Expr *bound =
        build_variable(model->site.unit->arena,
                       symbol_fresh(model->site.unit->arena, "bound", &overlap_address_type));
    Extent extent = {array, bound, bound};
    return model->site.unit->rules.has_pointers && !array->is_table &&
           overlap_scan(model, &(Extents){.items = &extent, .count = 1});
}

static Bounds bounds_of(const NestModel *model, const Array *array)
{
    const Accesses all = accesses_of(model, array);
    const Expr *member =
        array->steps.count ? array->steps.items[array->steps.count - 1].member : NULL;
    if (!all.has_name || array->declared_depth >= 0 ||
        (!array->is_pointee && !array->is_table && expr_variable(array->base)->overlay) ||
        (member && member->as.member.is_bit_field))
        return BOUNDS_NONE;
    if (array->is_table)
        return array->rank == 2 && all.is_certain ? BOUNDS_BOX : BOUNDS_NONE;
    if (all.is_bounded && (array->witness || can_speculate(model->site.unit, array->base)))
        return BOUNDS_BOX;
    if (has_known_size(model, array))
        return BOUNDS_WHOLE;
    return can_scan(model, array) ? BOUNDS_SCANNED : BOUNDS_NONE;
}

bool overlap_can_bound(NestModel *model, Array *array)
{
    if (array->bounds == BOUNDS_UNASKED) {
        array->witness = witness_of(model, array);
        array->bounds = bounds_of(model, array);
    }
    return array->bounds != BOUNDS_NONE;
}

static Dimension dimension_of(Arena *arena, const Expr *container, int index)
{
    if (container->type->kind == TYPE_POINTER) {
        Expr *size =
            build_expr(arena, EXPR_MEMBER, &overlap_address_type, container->operands.items, 1);
        size->as.member = container->as.member;
        size->as.member.name = CONTAINER_SIZE;
        return (Dimension){build_integer(arena, 0), size};
    }
    const Dimension own = container->type->dimensions[index];
    const Expr *number = build_integer(arena, index);
    return (Dimension){
        own.lower ? own.lower : build_intrinsic(arena, INTRINSIC_LOWER_BOUND, container, number),
        own.extent ? own.extent : build_intrinsic(arena, INTRINSIC_EXTENT, container, number)};
}

static const Expr **whole_corner(const NestModel *model, const Array *array, bool is_last)
{
    const Unit *unit = model->site.unit;
    const Expr **subscripts = ARENA_ARRAY(model->arena, const Expr *, array->rank);
    for (int i = 0; i < array->rank; i++) {
        const Dimension own = dimension_of(unit->arena, container_of(array),
                                           unit->rules.column_major ? array->rank - 1 - i : i);
        subscripts[i] =
            is_last ? build_offset(unit->arena, build_sum(unit->arena, own.lower, own.extent), -1)
                    : own.lower;
    }
    return subscripts;
}

void overlap_corners(NestModel *model, const Array *array, const Expr *row, const Expr **corners)
{
    for (int i = 0; i < 2; i++) {
        const Expr **subscripts = array->bounds == BOUNDS_WHOLE
                                      ? whole_corner(model, array, i == 1)
                                      : needs_corner(model, array, i == 1);
        if (array->is_table)
            subscripts[0] = row;
        corners[i] = model_element(model, array, subscripts);
    }
}
