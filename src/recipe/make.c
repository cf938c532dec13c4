/* The part of `core` that builds IL for templates, in the unit of the running pass. */
#include "effects/effects.h"
#include "il/build.h"
#include "recipe/session.h"

#include <string.h>

static const Unit *unit_of(lua_State *lua)
{
    return lua_pass_site(lua)->unit;
}

static Arena *arena_of(lua_State *lua)
{
    return unit_of(lua)->arena;
}

static int give_expr(lua_State *lua, const Expr *expr)
{
    nodes_push_expr(lua, unit_of(lua), expr);
    return 1;
}

static int give_stmt(lua_State *lua, const Stmt *stmt)
{
    nodes_push_stmt(lua, unit_of(lua), stmt);
    return 1;
}

static const char *text_at(lua_State *lua, int index)
{
    return arena_strdup(arena_of(lua), luaL_checkstring(lua, index));
}

/* The expressions from a place on the stack to its top. */
static ExprList exprs_from(lua_State *lua, int index)
{
    ExprList list = {0};
    for (; index <= lua_gettop(lua); index++) {
        const Expr *expr = nodes_check_expr(lua, index);
        VECTOR_PUSH(arena_of(lua), &list, expr);
    }
    return list;
}

static const Symbol *variable_at(lua_State *lua, int index)
{
    const Expr *expr = nodes_check_expr(lua, index);
    const Symbol *symbol = expr_variable(expr);
    if (!symbol)
        session_fail(lua, "expected a variable, not '%s'", expr_describe(arena_of(lua), expr));
    return symbol;
}

static Operator operator_among(lua_State *lua, int index, Operator first, Operator last)
{
    const char *text = luaL_checkstring(lua, index);
    for (Operator op = first; op <= last; op++)
        if (strcmp(operator_text(op), text) == 0)
            return op;
    session_fail(lua, "there is no operator '%s'", text);
}

/* That of an expression, or one by its name. A name that whet does not know is printed as it is. */
static const Type *type_at(lua_State *lua, int index)
{
    static const Type type_float = {.kind = TYPE_REAL, .size = sizeof(float)};
    if (lua_type(lua, index) != LUA_TSTRING)
        return nodes_check_expr(lua, index)->type;
    const char *name = text_at(lua, index);
    const char *const names[] = {"int", "long", "float", "double"};
    const Type *const types[] = {&type_int, &type_long, &type_float, &type_double};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (strcmp(names[i], name) == 0)
            return types[i];
    return arena_copy(arena_of(lua), &(Type){.spelling = name}, sizeof(Type));
}

/* core.make_integer(value) */
static int make_integer(lua_State *lua)
{
    return give_expr(lua, build_integer(arena_of(lua), luaL_checkinteger(lua, 1)));
}

/* core.make_literal(text, is_real) */
static int make_literal(lua_State *lua)
{
    static const Type type_text = {.kind = TYPE_TEXT};
    const Type *type = lua_toboolean(lua, 2) ? &type_double : &type_text;
    Expr *literal = build_expr(arena_of(lua), EXPR_LITERAL, type, NULL, 0);
    literal->as.text = text_at(lua, 1);
    return give_expr(lua, literal);
}

/* core.make_external(name, is_routine): something that a header or a library defines. */
static int make_external(lua_State *lua)
{
    Symbol *symbol = ARENA_NEW(arena_of(lua), Symbol);
    *symbol = (Symbol){.name = text_at(lua, 1),
                       .kind = lua_toboolean(lua, 2) ? SYMBOL_ROUTINE : SYMBOL_GLOBAL,
                       .type = &type_unknown,
                       .header = session_of(lua)->header};
    return give_expr(lua, build_variable(arena_of(lua), symbol));
}

/* core.make_variable(name, type, extents...) */
static int make_variable(lua_State *lua)
{
    const char *name = text_at(lua, 1);
    const Type *type = type_at(lua, 2);
    ExprList extents = exprs_from(lua, 3);
    if (type->kind == TYPE_ARRAY || type->kind == TYPE_VOID || type->kind == TYPE_TEXT ||
        (type->kind == TYPE_UNKNOWN && !type->spelling))
        session_fail(lua, "'%s' needs the type of a number or of an element; name one", name);
    const Symbol *symbol = extents.count
                               ? build_array(unit_of(lua), name, type, extents.items, extents.count)
                               : symbol_fresh(arena_of(lua), name, type);
    return give_expr(lua, build_variable(arena_of(lua), symbol));
}

/* core.make_operation(op, operand) or (op, left, right) or ("?", condition, then, otherwise) */
static int make_operation(lua_State *lua)
{
    Arena *arena = arena_of(lua);
    ExprList operands = exprs_from(lua, 2);
    const Expr *const *items = operands.items;
    ASSERT(operands.count > 0);
    if (operands.count == 3)
        return give_expr(lua, build_conditional(arena, items[0], items[1], items[2]));
    if (operands.count == 1) {
        Operator op = operator_among(lua, 1, OP_NEGATE, OP_DEREFERENCE);
        if (op >= OP_ADDRESS && !unit_of(lua)->rules.has_pointers)
            session_fail(lua, "this language has no pointers, so '%s' cannot be printed",
                         operator_text(op));
        return give_expr(lua, build_unary(arena, op, items[0]));
    }
    Operator op = operator_among(lua, 1, OP_ADD, OP_OR);
    bool is_whole = items[0]->type->kind == TYPE_INTEGER && items[1]->type->kind == TYPE_INTEGER;
    if (is_whole && op == OP_MULTIPLY && items[0]->kind == EXPR_INTEGER &&
        items[0]->as.integer == 0 && effects_expr_is_pure(unit_of(lua), items[1]))
        return give_expr(lua, items[0]);
    if (is_whole && op <= OP_MULTIPLY)
        return give_expr(lua, (op == OP_ADD        ? build_sum
                               : op == OP_SUBTRACT ? build_difference
                                                   : build_product)(arena, items[0], items[1]));
    return give_expr(lua, build_binary(arena, op, items[0], items[1]));
}

/* core.make_extreme(is_max, left, right) */
static int make_extreme(lua_State *lua)
{
    const Expr *left = nodes_check_expr(lua, 2), *right = nodes_check_expr(lua, 3);
    if (left->type->kind != TYPE_INTEGER || right->type->kind != TYPE_INTEGER)
        session_fail(lua, "min and max take two integers");
    Intrinsic intrinsic = lua_toboolean(lua, 1) ? INTRINSIC_MAX : INTRINSIC_MIN;
    return give_expr(lua, build_intrinsic(arena_of(lua), intrinsic, left, right));
}

/* core.make_convert(type, operand) */
static int make_convert(lua_State *lua)
{
    return give_expr(lua, build_convert(arena_of(lua), type_at(lua, 1), nodes_check_expr(lua, 2)));
}

/* How many subscripts one element node takes. */
static int rank_of(const Type *type)
{
    if (type->kind == TYPE_POINTER)
        return 1 + (type->element && type->element->kind == TYPE_ARRAY ? type->element->rank : 0);
    return type->kind == TYPE_ARRAY ? type->rank : type->kind == TYPE_UNKNOWN ? INT_MAX : 0;
}

/* core.make_element(array, subscripts...), slowest first. Rows that are pointers take a node each.
 */
static int make_element(lua_State *lua)
{
    const Expr *array = nodes_check_expr(lua, 1), *element = array;
    ExprList subscripts = exprs_from(lua, 2);
    for (int done = 0, count = 0; done < subscripts.count; done += count) {
        int rank = rank_of(element->type);
        count = MIN(rank, subscripts.count - done);
        if (count == 0 || (count < rank && rank < INT_MAX))
            session_fail(lua, "'%s' does not take %d subscripts",
                         expr_describe(arena_of(lua), array), subscripts.count);
        element = build_element(unit_of(lua), element, subscripts.items + done, count);
    }
    return give_expr(lua, element);
}

/* core.make_call(routine, arguments...) */
static int make_call(lua_State *lua)
{
    ExprList operands = exprs_from(lua, 1);
    ASSERT(operands.count > 0);
    return give_expr(lua, build_expr(arena_of(lua), EXPR_CALL, operands.items[0]->type,
                                     operands.items, operands.count));
}

/* core.make_assign(target, value, op) */
static int make_assign(lua_State *lua)
{
    Stmt *stmt = build_assign(arena_of(lua), nodes_check_expr(lua, 1), nodes_check_expr(lua, 2));
    if (!lua_isnoneornil(lua, 3))
        stmt->as.assign.op = operator_among(lua, 3, OP_ADD, OP_BIT_XOR);
    return give_stmt(lua, stmt);
}

/* core.make_evaluate(call) */
static int make_evaluate(lua_State *lua)
{
    Stmt *stmt = build_stmt(arena_of(lua), STMT_EVALUATE);
    stmt->as.evaluate = nodes_check_expr(lua, 1);
    return give_stmt(lua, stmt);
}

/* core.make_declare(variable, value) */
static int make_declare(lua_State *lua)
{
    const Expr *value = lua_isnoneornil(lua, 2) ? NULL : nodes_check_expr(lua, 2);
    return give_stmt(lua, build_declare(arena_of(lua), variable_at(lua, 1), value));
}

/* core.make_block(is_scope, {statements}) */
static int make_block(lua_State *lua)
{
    Stmt *block = build_stmt(arena_of(lua), STMT_BLOCK);
    block->as.block.is_scope = lua_toboolean(lua, 1);
    for (lua_Integer i = 1; lua_rawgeti(lua, 2, i) != LUA_TNIL; i++) {
        const Stmt *item = nodes_check_stmt(lua, -1);
        VECTOR_PUSH(arena_of(lua), &block->as.block.items, item);
        lua_pop(lua, 1);
    }
    return give_stmt(lua, block);
}

/* core.make_if(condition, then, otherwise) */
static int make_if(lua_State *lua)
{
    const Stmt *otherwise = lua_isnoneornil(lua, 3) ? NULL : nodes_check_stmt(lua, 3);
    return give_stmt(lua, build_if(arena_of(lua), nodes_check_expr(lua, 1),
                                   nodes_check_stmt(lua, 2), otherwise));
}

/* core.make_loop(counter, first, compare, limit, step, body, is_new, is_simd). The loop declares a
 * counter that is new, or that the code on offer declared. */
static int make_loop(lua_State *lua)
{
    const Symbol *counter = variable_at(lua, 1);
    if (counter->type->kind != TYPE_INTEGER)
        session_fail(lua, "the counter '%s' is not an integer", counter->name);
    Stmt *stmt =
        build_loop(arena_of(lua), counter, nodes_check_expr(lua, 2), nodes_check_expr(lua, 4),
                   nodes_check_expr(lua, 5), nodes_check_stmt(lua, 6));
    Loop *loop = &stmt->as.loop;
    loop->compare = operator_among(lua, 3, OP_LESS, OP_GREATER_EQUAL);
    loop->declares_counter =
        lua_toboolean(lua, 7) || stmt_declares(lua_pass_site(lua)->stmt, counter);
    loop->mode = lua_toboolean(lua, 8) ? RUN_SIMD : RUN_SERIAL;
    return give_stmt(lua, stmt);
}

/* core.substitute(node, variable, value) */
static int substitute(lua_State *lua)
{
    const Node *node = nodes_check(lua, 1);
    const Symbol *symbol = variable_at(lua, 2);
    const Expr *value = nodes_check_expr(lua, 3);
    if (node->stmt)
        return give_stmt(lua, stmt_substitute(arena_of(lua), node->stmt, symbol, value));
    return give_expr(lua, expr_substitute(arena_of(lua), node->expr, symbol, value));
}

const luaL_Reg make_functions[] = {
    {"make_integer", make_integer},
    {"make_literal", make_literal},
    {"make_external", make_external},
    {"make_variable", make_variable},
    {"make_operation", make_operation},
    {"make_extreme", make_extreme},
    {"make_convert", make_convert},
    {"make_element", make_element},
    {"make_call", make_call},
    {"make_assign", make_assign},
    {"make_evaluate", make_evaluate},
    {"make_declare", make_declare},
    {"make_block", make_block},
    {"make_if", make_if},
    {"make_loop", make_loop},
    {"substitute", substitute},
    {NULL, NULL},
};
