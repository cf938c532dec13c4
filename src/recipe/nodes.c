/* The part of `core` that shows the IL to Lua, one node at a time. */
#include "driver/filter.h"
#include "il/build.h"
#include "recipe/select.h"
#include "recipe/session.h"

#include <string.h>

enum { NODE_COST = 50 };

static const char node_type[] = "code";

static void push_node(lua_State *lua, Node node)
{
    if (!node.stmt && !node.expr) {
        lua_pushnil(lua);
        return;
    }
    session_charge(lua, NODE_COST);
    *(Node *)lua_newuserdatauv(lua, sizeof node, 0) = node;
    luaL_setmetatable(lua, node_type);
}

void nodes_push_stmt(lua_State *lua, const Unit *unit, const Stmt *stmt)
{
    push_node(lua, (Node){unit, .stmt = stmt});
}

void nodes_push_expr(lua_State *lua, const Unit *unit, const Expr *expr)
{
    push_node(lua, (Node){unit, .expr = expr});
}

const Node *nodes_check(lua_State *lua, int index)
{
    const Node *node = luaL_testudata(lua, index, node_type);
    if (!node)
        session_fail(lua, "expected code, not a %s value", luaL_typename(lua, index));
    return node;
}

const Stmt *nodes_check_stmt(lua_State *lua, int index)
{
    const Node *node = nodes_check(lua, index);
    if (!node->stmt)
        session_fail(lua, "expected a statement, not the expression '%s'",
                     expr_describe(session_of(lua)->arena, node->expr));
    return node->stmt;
}

const Expr *nodes_check_expr(lua_State *lua, int index)
{
    const Node *node = nodes_check(lua, index);
    if (!node->expr)
        session_fail(lua, "expected an expression, not a statement");
    return node->expr;
}

int nodes_children(const Stmt *stmt, int *count)
{
    int all = stmt_child_count(stmt);
    *count = stmt->kind == STMT_GUARD || stmt->kind == STMT_WHILE ? 1 : all;
    return stmt->kind == STMT_GUARD ? all - 2 : all - *count;
}

static void put_expr(lua_State *lua, const Unit *unit, const char *name, const Expr *expr)
{
    nodes_push_expr(lua, unit, expr);
    lua_setfield(lua, -2, name);
}

static void put_stmt(lua_State *lua, const Unit *unit, const char *name, const Stmt *stmt)
{
    nodes_push_stmt(lua, unit, stmt);
    lua_setfield(lua, -2, name);
}

static void append(lua_State *lua, Node node)
{
    push_node(lua, node);
    lua_rawseti(lua, -2, (lua_Integer)lua_rawlen(lua, -2) + 1);
}

static const char *type_name(const Type *type)
{
    static const char *const names[] = {
        [TYPE_UNKNOWN] = "unknown", [TYPE_VOID] = "void",       [TYPE_BOOLEAN] = "boolean",
        [TYPE_INTEGER] = "integer", [TYPE_REAL] = "real",       [TYPE_COMPLEX] = "complex",
        [TYPE_TEXT] = "text",       [TYPE_POINTER] = "pointer", [TYPE_ARRAY] = "array",
        [TYPE_RECORD] = "record"};
    return names[type->kind];
}

/* The number of elements from one row to the next, where the type tells it. */
static const Expr *row_length(const Unit *unit, const Type *type)
{
    bool has_rows = type->kind == TYPE_POINTER || type->rank > 1;
    if (type->kind == TYPE_POINTER)
        type = type->element;
    if (!has_rows || !type || type->kind != TYPE_ARRAY || !type->dimensions)
        return NULL;
    return type->dimensions[unit->rules.column_major ? 0 : type->rank - 1].extent;
}

static void put_element_fields(lua_State *lua, const Unit *unit, const Expr *element)
{
    put_expr(lua, unit, "array", element->operands.items[0]);
    lua_newtable(lua);
    for (int i = 0; i < element->operands.count - 1; i++)
        append(lua, (Node){unit, .expr = unit_subscript(unit, element, i)});
    lua_setfield(lua, -2, "subscripts");
}

static const char *called_name(const Expr *expr)
{
    if (expr->kind == EXPR_INTRINSIC)
        return expr->as.intrinsic == INTRINSIC_MIN   ? "min"
               : expr->as.intrinsic == INTRINSIC_MAX ? "max"
                                                     : NULL;
    const Symbol *symbol = expr_variable(expr->kind == EXPR_CALL ? expr->operands.items[0] : expr);
    return expr->kind == EXPR_MEMBER ? expr->as.member.name : symbol ? symbol->name : NULL;
}

/* Parentheses and macro calls stay in the node, but its fields are those of what they hold. */
static void put_expr_fields(lua_State *lua, const Unit *unit, const Expr *whole)
{
    static const char *const kinds[] = {
        [EXPR_INTEGER] = "integer",   [EXPR_LITERAL] = "literal",
        [EXPR_VARIABLE] = "variable", [EXPR_ELEMENT] = "element",
        [EXPR_MEMBER] = "member",     [EXPR_UNARY] = "unary",
        [EXPR_BINARY] = "binary",     [EXPR_CONDITIONAL] = "conditional",
        [EXPR_ASSIGN] = "opaque",     [EXPR_CALL] = "call",
        [EXPR_INTRINSIC] = "call",    [EXPR_CONVERT] = "convert",
        [EXPR_RANGE] = "range",       [EXPR_ABSENT] = "absent",
        [EXPR_OPAQUE] = "opaque"};
    const Expr *expr = expr_strip(whole);
    session_put_text(lua, "kind", kinds[expr->kind]);
    session_put_text(lua, "type", type_name(expr->type));
    session_put_integer(lua, "size", expr->type->size);
    session_put_text(lua, "name", called_name(expr));
    session_put_integer(lua, "line", span_line(whole->span));
    put_expr(lua, unit, "row_length", row_length(unit, expr->type));
    int64_t value = 0;
    if (expr_constant(whole, &value))
        session_put_integer(lua, "value", value);
    if (expr->kind == EXPR_UNARY || expr->kind == EXPR_BINARY)
        session_put_text(lua, "op", operator_text(expr->as.op));
    if (expr->kind == EXPR_ELEMENT)
        put_element_fields(lua, unit, expr);
    lua_newtable(lua);
    for (int i = expr->kind == EXPR_CALL; i < expr->operands.count; i++)
        append(lua, (Node){unit, .expr = expr->operands.items[i]});
    lua_setfield(lua, -2, "operands");
}

/* A loop that counts up shows both its last value and the one after, however it was written. */
static void put_loop_fields(lua_State *lua, const Unit *unit, const Loop *loop)
{
    Arena *arena = unit->arena;
    int64_t step = 0;
    bool is_up = expr_constant(loop->step, &step) && step > 0;
    bool is_open = loop->compare == OP_LESS;
    put_expr(lua, unit, "counter", build_variable(arena, loop->counter));
    put_expr(lua, unit, "first", loop->first);
    put_expr(lua, unit, "step", loop->step);
    if (is_open || loop->compare == OP_LESS_EQUAL || (loop->compare == OP_NONE && is_up)) {
        put_expr(lua, unit, "last", build_offset(arena, loop->limit, is_open ? -1 : 0));
        put_expr(lua, unit, "stop", build_offset(arena, loop->limit, is_open ? 0 : 1));
    }
    put_stmt(lua, unit, "body", loop->body);
}

static bool is_blank(const Source *source, int begin, int end)
{
    while (begin < end && g_ascii_isspace(source->text[begin]))
        begin++;
    return begin >= end;
}

/* The comments on the lines just above the statement. */
static Span comments_above(const Unit *unit, Span span)
{
    Span found = NOWHERE;
    for (int i = unit->comments.count - 1, next = span.begin; span.source && i >= 0; i--) {
        Span comment = unit->comments.items[i];
        if (comment.end > next)
            continue;
        int line_start = source_line_span(unit->source, span_line(comment)).begin;
        if (!is_blank(unit->source, comment.end, next) ||
            !is_blank(unit->source, line_start, comment.begin))
            break;
        found = span_join(found, comment);
        next = comment.begin;
    }
    return found;
}

static void put_own_fields(lua_State *lua, const Unit *unit, const Stmt *stmt)
{
    if (stmt->kind == STMT_ASSIGN) {
        put_expr(lua, unit, "target", stmt->as.assign.target);
        put_expr(lua, unit, "value", stmt->as.assign.value);
        if (stmt->as.assign.op != OP_NONE)
            session_put_text(lua, "op", operator_text(stmt->as.assign.op));
    } else if (stmt->kind == STMT_EVALUATE) {
        put_expr(lua, unit, "value", stmt->as.evaluate);
    } else if (stmt->kind == STMT_DECLARE) {
        put_expr(lua, unit, "target", build_variable(unit->arena, stmt->as.declare.symbol));
        put_expr(lua, unit, "value", stmt->as.declare.value);
    } else if (stmt->kind == STMT_LOOP) {
        put_loop_fields(lua, unit, &stmt->as.loop);
    } else if (stmt->kind == STMT_IF) {
        put_expr(lua, unit, "condition", stmt->as.branch.condition);
        put_stmt(lua, unit, "body", stmt->as.branch.then);
        put_stmt(lua, unit, "otherwise", stmt->as.branch.otherwise);
    } else if (stmt->kind == STMT_WHILE) {
        put_expr(lua, unit, "condition", stmt->as.repeat.condition);
        put_stmt(lua, unit, "body", stmt->as.repeat.body);
    }
}

static void put_stmt_fields(lua_State *lua, const Unit *unit, const Stmt *stmt)
{
    static const char *const kinds[] = {
        [STMT_ASSIGN] = "assign", [STMT_EVALUATE] = "evaluate", [STMT_DECLARE] = "declare",
        [STMT_BLOCK] = "block",   [STMT_LOOP] = "loop",         [STMT_WHILE] = "while",
        [STMT_IF] = "if",         [STMT_SWITCH] = "switch",     [STMT_LABEL] = "label",
        [STMT_JUMP] = "jump",     [STMT_GUARD] = "guard",       [STMT_OPAQUE] = "opaque"};
    session_put_text(lua, "kind", kinds[stmt->kind]);
    session_put_boolean(lua, "is_statement", true);
    session_put_integer(lua, "line", span_line(stmt->span));
    session_put_integer(lua, "last_line", span_last_line(stmt->span));
    session_put_integer(lua, "depth", stmt_loop_depth(stmt));
    put_own_fields(lua, unit, stmt);
    lua_newtable(lua);
    for (int i = 0, count = 0, first = nodes_children(stmt, &count); i < count; i++)
        append(lua, (Node){unit, .stmt = stmt_child(stmt, first + i)});
    lua_setfield(lua, -2, "children");
    lua_newtable(lua);
    for (int i = 0; stmt->kind != STMT_GUARD && i < stmt_expr_count(stmt); i++)
        append(lua, (Node){unit, .expr = stmt_expr(stmt, i)});
    lua_setfield(lua, -2, "operands");
}

/* core.fields(node) */
static int fields(lua_State *lua)
{
    const Node *node = nodes_check(lua, 1);
    lua_newtable(lua);
    if (node->stmt)
        put_stmt_fields(lua, node->unit, node->stmt);
    else
        put_expr_fields(lua, node->unit, node->expr);
    return 1;
}

/* core.items(statement): those that it runs in order, with blocks that hold one thing opened up. */
static int items(lua_State *lua)
{
    const Unit *unit = nodes_check(lua, 1)->unit;
    StmtList list = stmt_items(unit->arena, stmt_unwrap(nodes_check_stmt(lua, 1)));
    lua_newtable(lua);
    for (int i = 0; i < list.count; i++)
        append(lua, (Node){unit, .stmt = stmt_unwrap(list.items[i])});
    return 1;
}

/* core.text(node): an expression as its language spells it; a statement as it was read. */
static int text(lua_State *lua)
{
    const Node *node = nodes_check(lua, 1);
    Arena *arena = session_of(lua)->arena;
    const char *spelled =
        node->expr ? expr_describe(arena, node->expr) : span_text(arena, select_text(node->stmt));
    session_charge(lua, NODE_COST + (int)strlen(spelled));
    lua_pushstring(lua, spelled);
    return 1;
}

/* core.comment(statement) */
static int comment(lua_State *lua)
{
    Span found = comments_above(nodes_check(lua, 1)->unit, nodes_check_stmt(lua, 1)->span);
    lua_pushlstring(lua, found.source ? found.source->text + found.begin : "",
                    (size_t)(found.end - found.begin));
    return 1;
}

/* core.same(node, node): expressions that compute the same way, or the very same statement. */
static int same(lua_State *lua)
{
    const Node *a = nodes_check(lua, 1), *b = nodes_check(lua, 2);
    lua_pushboolean(lua, a->expr && b->expr ? expr_equal(a->expr, b->expr)
                                            : a->stmt && a->stmt == b->stmt);
    return 1;
}

/* core.is_named(expression, name), by the language's rule on letter case. */
static int is_named(lua_State *lua)
{
    const char *own = called_name(expr_strip(nodes_check_expr(lua, 1)));
    const char *name = luaL_checkstring(lua, 2);
    bool ignores_case = nodes_check(lua, 1)->unit->rules.ignores_case;
    lua_pushboolean(lua, own && (ignores_case ? g_ascii_strcasecmp : strcmp)(own, name) == 0);
    return 1;
}

/* core.admits(statement, {line, label, around, loop}) */
static int admits(lua_State *lua)
{
    session_charge(lua, NODE_COST);
    PassFilter filter = {.line = session_integer_field(lua, 2, "line"),
                         .label = session_text_field(lua, 2, "label"),
                         .around = session_integer_field(lua, 2, "around"),
                         .loop = session_text_field(lua, 2, "loop")};
    lua_pushboolean(lua,
                    filter_admits(&filter, nodes_check(lua, 1)->unit, nodes_check_stmt(lua, 1)));
    return 1;
}

/* core.node_metatable(): for Lua to fill. */
static int node_metatable(lua_State *lua)
{
    luaL_newmetatable(lua, node_type);
    return 1;
}

const luaL_Reg nodes_functions[] = {
    {"fields", fields}, {"items", items},
    {"text", text},     {"comment", comment},
    {"same", same},     {"is_named", is_named},
    {"admits", admits}, {"node_metatable", node_metatable},
    {NULL, NULL},
};
