/* Types. */
#include "il/type.h"

#include "il/expr.h"

#include <string.h>

const Type type_unknown = {.kind = TYPE_UNKNOWN};
const Type type_void = {.kind = TYPE_VOID};
const Type type_boolean = {.kind = TYPE_BOOLEAN};
const Type type_int = {.kind = TYPE_INTEGER, .size = 4};
const Type type_long = {.kind = TYPE_INTEGER, .size = 8};
const Type type_double = {.kind = TYPE_REAL, .size = 8};

bool type_is_arithmetic(const Type *type)
{
    return type->kind == TYPE_BOOLEAN || type->kind == TYPE_INTEGER || type->kind == TYPE_REAL ||
           type->kind == TYPE_COMPLEX;
}

bool type_is_scalar(const Type *type)
{
    return type_is_arithmetic(type) || type->kind == TYPE_POINTER;
}

bool type_equal(const Type *a, const Type *b)
{
    if (a->kind != b->kind || a->kind == TYPE_UNKNOWN)
        return false;
    if (a->kind == TYPE_POINTER || a->kind == TYPE_ARRAY)
        return a->rank == b->rank && type_equal(a->element, b->element);
    if (a->kind == TYPE_RECORD)
        return a->spelling && b->spelling && strcmp(a->spelling, b->spelling) == 0;
    return a->size == b->size && a->is_unsigned == b->is_unsigned &&
           (a->flavour == FLAVOUR_LONG_LONG) == (b->flavour == FLAVOUR_LONG_LONG);
}

bool type_mentions(const Type *type, const Symbol *symbol)
{
    for (; type; type = type->element)
        for (int i = 0; type->kind == TYPE_ARRAY && type->dimensions && i < type->rank; i++) {
            const Dimension *dimension = &type->dimensions[i];
            if ((dimension->extent ? expr_mentions(dimension->extent, symbol)
                                   : symbol->type->kind == TYPE_INTEGER) ||
                (dimension->lower && expr_mentions(dimension->lower, symbol)))
                return true;
        }
    return false;
}

static const Type type_unsigned_long_long = {.kind = TYPE_INTEGER,
                                             .size = 8,
                                             .spelling = "unsigned long long",
                                             .is_unsigned = true,
                                             .flavour = FLAVOUR_LONG_LONG};

static const Type *promoted(const Type *type)
{
    bool is_narrow = type->kind == TYPE_INTEGER && type->size < type_int.size;
    return is_narrow || type->kind == TYPE_BOOLEAN ? &type_int : type;
}

static int part_size(const Type *type)
{
    return type->kind == TYPE_COMPLEX ? type->size / 2 : type->size;
}

const Type *type_common(const Type *a, const Type *b)
{
    if (a->kind == TYPE_POINTER || b->kind == TYPE_POINTER)
        return a->kind == TYPE_POINTER ? a : b;
    if (!type_is_arithmetic(a) || !type_is_arithmetic(b))
        return &type_unknown;
    a = promoted(a);
    b = promoted(b);
    if (a->kind != b->kind) {
        const Type *wider = a->kind > b->kind ? a : b, *other = wider == a ? b : a;
        bool loses_digits = other->kind == TYPE_REAL && other->size > part_size(wider);
        return loses_digits ? &type_unknown : wider;
    }
    if (a->size != b->size)
        return a->size > b->size ? a : b;
    if (a->is_unsigned == b->is_unsigned)
        return b->flavour == FLAVOUR_LONG_LONG || a->flavour == FLAVOUR_ENUMERATION ? b : a;
    const Type *unsigned_one = b->is_unsigned ? b : a, *other = b->is_unsigned ? a : b;
    if (other->flavour == FLAVOUR_LONG_LONG && unsigned_one->flavour != FLAVOUR_LONG_LONG)
        return &type_unsigned_long_long;
    return unsigned_one;
}

const Type *type_mutable(Arena *arena, const Type *type)
{
    if (!type->is_const)
        return type;
    Type *copy = arena_copy(arena, type, sizeof *type);
    copy->is_const = false;
    return copy;
}

const Type *type_array(Arena *arena, const Type *element, const Dimension *dimensions, int rank)
{
    Type *type = ARENA_NEW(arena, Type);
    type->kind = TYPE_ARRAY;
    type->element = element;
    type->dimensions = arena_copy(arena, dimensions, sizeof *dimensions * (size_t)rank);
    type->rank = rank;
    return type;
}
