/* Arithmetic on std::complex as the IL's. Printed again, each node calls the same overload. */
#include "lang/c/read/reader.h"

#include "il/build.h"

Expr *read_pure_call(Arena *arena, const char *name, const Type *type, const ExprList *arguments)
{
    Symbol callee = {.name = arena_strdup(arena, name),
                     .kind = SYMBOL_ROUTINE,
                     .type = type,
                     .purity = PURITY_PURE};
    ExprList operands = {0};
    VECTOR_PUSH(arena, &operands, build_variable(arena, arena_copy(arena, &callee, sizeof callee)));
    for (int i = 0; i < arguments->count; i++)
        VECTOR_PUSH(arena, &operands, arguments->items[i]);
    return build_expr(arena, EXPR_CALL, type, operands.items, operands.count);
}

/* z *= 2 converts its operand, where z * 2 would not compile, so the tree spells that out. NULL for
 * a complex operand of another precision. */
static const Expr *as_operand(Arena *arena, const Type *target, const Expr *value)
{
    Type part = {.kind = TYPE_REAL, .size = target->size / 2};
    if (value->type->kind == TYPE_COMPLEX)
        return type_equal(value->type, target) ? value : NULL;
    if (type_equal(value->type, &part))
        return value;
    return build_expr(arena, EXPR_CONVERT, arena_copy(arena, &part, sizeof part), &value, 1);
}

static Expr *read_assignment(Arena *arena, Operator op, const Expr *target, const Expr *value)
{
    if (op != OP_NONE && !(value = as_operand(arena, target->type, value)))
        return NULL;
    Expr *assignment =
        build_expr(arena, EXPR_ASSIGN, target->type, (const Expr *[]){target, value}, 2);
    assignment->as.op = op;
    return assignment;
}

Expr *read_complex(Reader *reader, CXCursor cursor, const ComplexCall *call,
                   const ExprList *operands)
{
    const Clang *clang = reader->clang;
    Arena *arena = reader->arena;
    CXType canonical = libclang_canonical_type(clang, cursor);
    const Type *type = type_mutable(arena, read_type(reader, canonical));
    for (int i = call->kind == COMPLEX_FUNCTION; i < operands->count; i++)
        if (!type_is_arithmetic(operands->items[i]->type))
            return NULL;
    switch (call->kind) {
    case COMPLEX_OPERATOR: {
        Expr *result = build_expr(arena, operands->count == 1 ? EXPR_UNARY : EXPR_BINARY, type,
                                  operands->items, operands->count);
        result->as.op = call->op;
        return result;
    }
    case COMPLEX_ASSIGN:
        return read_assignment(arena, call->op, operands->items[0], operands->items[1]);
    case COMPLEX_CONSTRUCT:
        return read_pure_call(arena, type->spelling, type, operands);
    case COMPLEX_PART:
        return read_standing_for(
            reader,
            read_pure_call(arena, arena_printf(arena, "std::%s", libclang_name(clang, cursor)),
                           type, operands));
    case COMPLEX_FUNCTION:
        return build_expr(arena, EXPR_CALL, type, operands->items, operands->count);
    case COMPLEX_NONE:
        break;
    }
    return NULL;
}
