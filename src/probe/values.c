/* Expressions by which a running C, C++ or Fortran program tells a probe about its data. */
#include "probe/values.h"

#include "il/build.h"
#include "probe/probe.h"

static const Expr *ask(const Unit *unit, const char *name, const Type *result, const Expr *operand)
{
    return probe_call(unit->arena, name, result, (ProbeArguments){{operand}});
}

const Expr *probe_address(const Unit *unit, const Expr *place)
{
    if (!unit->rules.has_pointers)
        return ask(unit, "loc", &type_long, place);
    return build_convert(unit->arena, &type_long, build_unary(unit->arena, OP_ADDRESS, place));
}

bool probe_needs_copy(const Unit *unit)
{
    return unit->rules.has_pointers;
}

static const Expr *c_extent(const Unit *unit, const Expr *array, int dimension)
{
    Arena *arena = unit->arena;
    for (int i = 0; i < dimension; i++)
        array = build_unary(arena, OP_DEREFERENCE, array);
    const Expr *size = ask(unit, "sizeof", &type_long, build_unary(arena, OP_DEREFERENCE, array));
    return build_binary(arena, OP_DIVIDE, ask(unit, "sizeof", &type_long, array),
                        build_conditional(arena, size, size, build_integer(arena, 1)));
}

const Expr *probe_bound(const Unit *unit, const Expr *array, const Type *type, int dimension,
                        bool is_lower)
{
    Arena *arena = unit->arena;
    const Dimension *own = &type->dimensions[dimension];
    bool is_variable = array->kind == EXPR_VARIABLE;
    /* A C array of unknown length at the top is complete enough for a pointer to it. */
    if (unit->rules.has_pointers)
        return is_lower || own->extent || (dimension == 0 && is_variable)
                   ? NULL
                   : c_extent(unit, array, dimension);
    if (((is_lower ? own->lower : own->extent) && is_variable) ||
        (!is_lower && dimension == type->rank - 1 && language_is_assumed_size(unit, array)))
        return NULL;
    return build_convert(arena, &type_long,
                         build_intrinsic(arena, is_lower ? INTRINSIC_LOWER_BOUND : INTRINSIC_EXTENT,
                                         array, build_integer(arena, dimension)));
}

const Expr *probe_is_constant(const Unit *unit, const Expr *variable)
{
    return unit->rules.has_pointers ? ask(unit, "__builtin_constant_p", &type_int, variable) : NULL;
}
