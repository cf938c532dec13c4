/* The table of dialects, and what they share. */
#include "tune/replay/dialect.h"

#include "il/build.h"
#include "lang/fortran/fortran.h"

#include <string.h>

const Dialect *dialect_of(const Unit *unit)
{
    if (unit->language == &language_fortran)
        return &dialect_fortran;
    return unit->rules.has_pointers ? &dialect_c : NULL;
}

const Expr *dialect_call(Arena *arena, const char *name, const Type *result,
                         const Expr *const *arguments, int count)
{
    Symbol *routine = ARENA_NEW(arena, Symbol);
    *routine = (Symbol){.name = name, .kind = SYMBOL_ROUTINE, .type = result};
    ExprList operands = {0};
    VECTOR_PUSH(arena, &operands, build_variable(arena, routine));
    for (int i = 0; i < count; i++)
        VECTOR_PUSH(arena, &operands, arguments[i]);
    return build_expr(arena, EXPR_CALL, result, operands.items, operands.count);
}

static const Stmt *marker(Arena *arena, const char *name)
{
    Stmt *call = build_stmt(arena, STMT_EVALUATE);
    call->as.evaluate = dialect_call(arena, name, &type_void, NULL, 0);
    return call;
}

const char *dialect_print_marked(Arena *arena, const Site *nest)
{
    const Stmt *items[] = {marker(arena, "whet_begin"), nest->stmt, marker(arena, "whet_end")};
    unit_replace(nest, build_sequence(arena, items, G_N_ELEMENTS(items)));
    return language_print(arena, nest->unit)->str;
}

int64_t dialect_slot_integer(const Slot *slot)
{
    union {
        int8_t byte;
        int16_t half;
        int32_t word;
        int64_t wide;
    } value;
    memcpy(&value, slot->value, sizeof value);
    if (slot->size <= (int64_t)sizeof value.half)
        return slot->size == sizeof value.half ? value.half : value.byte;
    return slot->size == sizeof value.word ? value.word : value.wide;
}
