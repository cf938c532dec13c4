/* Constructors for generated code. */
#include "il/build.h"

#include "base/diag.h"

Expr *build_expr(Arena *arena, ExprKind kind, const Type *type, const Expr *const *operands,
                 int count)
{
    Expr *expr = ARENA_NEW(arena, Expr);
    expr->kind = kind;
    expr->type = type;
    expr->operands.count = count;
    if (count)
        expr->operands.items = (const Expr **)arena_copy(arena, (const void *)operands,
                                                         sizeof(const Expr *) * (size_t)count);
    return expr;
}

Expr *build_integer(Arena *arena, int64_t value)
{
    bool is_int = value > INT32_MIN && value <= INT32_MAX;
    Expr *expr = build_expr(arena, EXPR_INTEGER, is_int ? &type_int : &type_long, NULL, 0);
    expr->as.integer = value;
    return expr;
}

Expr *build_boolean(Arena *arena, bool value)
{
    Expr *expr = build_integer(arena, value);
    expr->type = &type_boolean;
    return expr;
}

const Expr *build_zero(Arena *arena, const Type *type)
{
    if (type->kind == TYPE_BOOLEAN)
        return build_boolean(arena, false);
    return build_convert(arena, type, build_integer(arena, 0));
}

Expr *build_variable(Arena *arena, const Symbol *symbol)
{
    Expr *expr = build_expr(arena, EXPR_VARIABLE, symbol->type, NULL, 0);
    expr->as.symbol = symbol;
    return expr;
}

static const Type *unary_type(Arena *arena, Operator op, const Type *operand)
{
    if (op == OP_NOT)
        return &type_boolean;
    if (op == OP_DEREFERENCE)
        return operand->element ? operand->element : &type_unknown;
    if (op == OP_ADDRESS) {
        Type pointer = {.kind = TYPE_POINTER, .size = sizeof(void *), .element = operand};
        return arena_copy(arena, &pointer, sizeof pointer);
    }
    return operator_steps(op) ? operand : type_common(operand, operand);
}

Expr *build_unary(Arena *arena, Operator op, const Expr *operand)
{
    Expr *expr = build_expr(arena, EXPR_UNARY, unary_type(arena, op, operand->type), &operand, 1);
    expr->as.op = op;
    return expr;
}

static const Type *binary_type(Operator op, const Type *left, const Type *right)
{
    if (operator_compares(op) || op == OP_AND || op == OP_OR)
        return &type_boolean;
    if (op == OP_COMMA)
        return right;
    return type_common(left, op == OP_SHIFT_LEFT || op == OP_SHIFT_RIGHT ? left : right);
}

Expr *build_binary(Arena *arena, Operator op, const Expr *left, const Expr *right)
{
    Expr *expr = build_expr(arena, EXPR_BINARY, binary_type(op, left->type, right->type),
                            (const Expr *[]){left, right}, 2);
    expr->as.op = op;
    return expr;
}

Expr *build_conditional(Arena *arena, const Expr *condition, const Expr *then,
                        const Expr *otherwise)
{
    return build_expr(arena, EXPR_CONDITIONAL, type_common(then->type, otherwise->type),
                      (const Expr *[]){condition, then, otherwise}, 3);
}

Expr *build_intrinsic(Arena *arena, Intrinsic intrinsic, const Expr *left, const Expr *right)
{
    ASSERT(intrinsic != INTRINSIC_DISJOINT);
    bool asks_shape = intrinsic == INTRINSIC_LOWER_BOUND || intrinsic == INTRINSIC_EXTENT;
    const Type *type = asks_shape ? &type_int : type_common(left->type, right->type);
    Expr *expr = build_expr(arena, EXPR_INTRINSIC, type, (const Expr *[]){left, right}, 2);
    expr->as.intrinsic = intrinsic;
    return expr;
}

const Expr *build_convert(Arena *arena, const Type *type, const Expr *operand)
{
    if (type_equal(type, operand->type))
        return operand;
    return build_expr(arena, EXPR_CONVERT, type_mutable(arena, type), &operand, 1);
}

/* Whether the expression is a plain int literal, which can be merged without changing a type. */
static bool is_small(const Expr *expr, int64_t *value)
{
    *value = expr->kind == EXPR_INTEGER ? expr->as.integer : 0;
    return expr->kind == EXPR_INTEGER && type_equal(expr->type, &type_int);
}

const Expr *build_offset(Arena *arena, const Expr *base, int64_t offset)
{
    int64_t value = 0;
    if (offset == 0)
        return base;
    if (is_small(base, &value))
        return build_integer(arena, value + offset);
    if (base->kind == EXPR_BINARY && base->type->kind == TYPE_INTEGER &&
        (base->as.op == OP_ADD || base->as.op == OP_SUBTRACT) &&
        is_small(base->operands.items[1], &value) &&
        type_equal(base->type, base->operands.items[0]->type))
        return build_offset(arena, base->operands.items[0],
                            base->as.op == OP_ADD ? offset + value : offset - value);
    return build_binary(arena, offset > 0 ? OP_ADD : OP_SUBTRACT, base,
                        build_integer(arena, ABS(offset)));
}

const Expr *build_sum(Arena *arena, const Expr *left, const Expr *right)
{
    int64_t value = 0;
    if (is_small(right, &value))
        return build_offset(arena, left, value);
    if (is_small(left, &value))
        return build_offset(arena, right, value);
    return build_binary(arena, OP_ADD, left, right);
}

const Expr *build_difference(Arena *arena, const Expr *left, const Expr *right)
{
    int64_t value = 0;
    if (is_small(right, &value))
        return build_offset(arena, left, -value);
    return build_binary(arena, OP_SUBTRACT, left, right);
}

const Expr *build_product(Arena *arena, const Expr *left, const Expr *right)
{
    int64_t a = 0, b = 0;
    bool knows_left = is_small(left, &a), knows_right = is_small(right, &b);
    if (knows_left && knows_right)
        return build_integer(arena, a * b);
    if (knows_left && a == 1)
        return right;
    if (knows_right && b == 1)
        return left;
    return build_binary(arena, OP_MULTIPLY, left, right);
}

const Expr *build_and(Arena *arena, const Expr *left, const Expr *right)
{
    if (!left || !right)
        return left ? left : right;
    return build_binary(arena, OP_AND, left, right);
}

const Symbol *build_array(const Unit *unit, const char *name, const Type *element,
                          const Expr *const *extents, int rank)
{
    Arena *arena = unit->arena;
    Dimension *dimensions = ARENA_ARRAY(arena, Dimension, rank);
    for (int i = 0; i < rank; i++)
        dimensions[unit->rules.column_major ? rank - 1 - i : i] =
            (Dimension){build_integer(arena, 0), extents[i]};
    const Type *type = type_array(arena, type_mutable(arena, element), dimensions, rank);
    return symbol_fresh(arena, name, type);
}

Expr *build_element(const Unit *unit, const Expr *array, const Expr *const *subscripts, int rank)
{
    const Expr **operands = ARENA_ARRAY(unit->arena, const Expr *, rank + 1);
    operands[0] = array;
    for (int i = 0; i < rank; i++)
        operands[unit->rules.column_major ? rank - i : i + 1] = subscripts[i];
    const Type *type = array->type->element ? array->type->element : &type_unknown;
    if (type->kind == TYPE_ARRAY && rank > 1)
        type = type->element;
    return build_expr(unit->arena, EXPR_ELEMENT, type, operands, rank + 1);
}

Stmt *build_stmt(Arena *arena, StmtKind kind)
{
    Stmt *stmt = ARENA_NEW(arena, Stmt);
    stmt->kind = kind;
    return stmt;
}

Stmt *build_assign(Arena *arena, const Expr *target, const Expr *value)
{
    Stmt *stmt = build_stmt(arena, STMT_ASSIGN);
    stmt->as.assign.target = target;
    stmt->as.assign.value = value;
    return stmt;
}

Stmt *build_declare(Arena *arena, const Symbol *symbol, const Expr *value)
{
    Stmt *stmt = build_stmt(arena, STMT_DECLARE);
    stmt->as.declare.symbol = symbol;
    stmt->as.declare.value = symbol->kind == SYMBOL_CONSTANT ? symbol->value : value;
    return stmt;
}

Stmt *build_sequence(Arena *arena, const Stmt *const *items, int count)
{
    Stmt *stmt = build_stmt(arena, STMT_BLOCK);
    for (int i = 0; i < count; i++)
        if (items[i])
            VECTOR_PUSH(arena, &stmt->as.block.items, items[i]);
    return stmt;
}

Stmt *build_scope(Arena *arena, const Stmt *const *items, int count)
{
    Stmt *stmt = build_sequence(arena, items, count);
    stmt->as.block.is_scope = true;
    return stmt;
}

Stmt *build_if(Arena *arena, const Expr *condition, const Stmt *then, const Stmt *otherwise)
{
    Stmt *stmt = build_stmt(arena, STMT_IF);
    stmt->as.branch.condition = condition;
    stmt->as.branch.then = then;
    stmt->as.branch.otherwise = otherwise;
    return stmt;
}

Stmt *build_loop(Arena *arena, const Symbol *counter, const Expr *first, const Expr *end,
                 const Expr *step, const Stmt *body)
{
    Stmt *stmt = build_stmt(arena, STMT_LOOP);
    stmt->as.loop = (Loop){.counter = counter,
                           .declares_counter = true,
                           .first = first,
                           .limit = end,
                           .step = step,
                           .compare = OP_LESS,
                           .body = body};
    return stmt;
}

Stmt *build_action(Arena *arena, Intrinsic intrinsic, const Expr *const *operands, int count)
{
    Expr *expr = build_expr(arena, EXPR_INTRINSIC, &type_void, operands, count);
    expr->as.intrinsic = intrinsic;
    Stmt *stmt = build_stmt(arena, STMT_EVALUATE);
    stmt->as.evaluate = expr;
    return stmt;
}
