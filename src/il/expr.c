/* Questions about expressions, and rebuilding them. */
#include "il/expr.h"

#include "base/diag.h"

#include <string.h>

const Expr *expr_strip(const Expr *expr)
{
    while (expr->kind == EXPR_PAREN || expr->kind == EXPR_MACRO)
        expr = expr->operands.items[0];
    return expr;
}

const Symbol *expr_variable(const Expr *expr)
{
    expr = expr_strip(expr);
    return expr->kind == EXPR_VARIABLE ? expr->as.symbol : NULL;
}

const Symbol *expr_root(const Expr *expr)
{
    expr = expr_strip(expr);
    if (expr->kind == EXPR_ELEMENT || expr->kind == EXPR_MEMBER ||
        (expr->kind == EXPR_UNARY && expr->as.op == OP_DEREFERENCE))
        return expr_root(expr->operands.items[0]);
    return expr_variable(expr);
}

static bool same_text(Span a, Span b)
{
    return a.source && b.source && a.end - a.begin == b.end - b.begin &&
           memcmp(a.source->text + a.begin, b.source->text + b.begin, (size_t)(a.end - a.begin)) ==
               0;
}

static bool same_payload(const Expr *a, const Expr *b)
{
    switch (a->kind) {
    case EXPR_INTEGER:
        return a->as.integer == b->as.integer && type_equal(a->type, b->type);
    case EXPR_LITERAL:
        return strcmp(a->as.text, b->as.text) == 0;
    case EXPR_VARIABLE:
        return a->as.symbol == b->as.symbol;
    case EXPR_MEMBER:
        return strcmp(a->as.member.name, b->as.member.name) == 0;
    case EXPR_UNARY:
    case EXPR_BINARY:
    case EXPR_ASSIGN:
        return a->as.op == b->as.op;
    case EXPR_INTRINSIC:
        return a->as.intrinsic == b->as.intrinsic;
    case EXPR_CONVERT:
        return type_equal(a->type, b->type);
    case EXPR_OPAQUE:
        return a->as.opaque.is_pure && same_text(a->span, b->span);
    case EXPR_ELEMENT:
    case EXPR_CONDITIONAL:
    case EXPR_CALL:
    case EXPR_PAREN:
    case EXPR_RANGE:
    case EXPR_ABSENT:
    case EXPR_MACRO:
        return true;
    }
    UNREACHABLE();
}

static bool has_variable(const Expr *expr)
{
    for (int i = 0; i < expr->operands.count; i++)
        if (has_variable(expr->operands.items[i]))
            return true;
    return expr->kind == EXPR_VARIABLE;
}

/* Strips down to the first macro that names a constant: two such are equal only by name. */
static const Expr *strip_to_name(const Expr *expr)
{
    while (expr->kind == EXPR_PAREN || (expr->kind == EXPR_MACRO && has_variable(expr)))
        expr = expr->operands.items[0];
    return expr;
}

bool expr_equal(const Expr *a, const Expr *b)
{
    a = strip_to_name(a);
    b = strip_to_name(b);
    if (a == b)
        return true;
    if (a->kind != b->kind || a->operands.count != b->operands.count || !same_payload(a, b))
        return false;
    if (a->kind == EXPR_MACRO && !same_text(a->span, b->span))
        return false;
    for (int i = 0; i < a->operands.count; i++)
        if (!expr_equal(a->operands.items[i], b->operands.items[i]))
            return false;
    return true;
}

bool expr_is_bit_field(const Expr *expr)
{
    expr = expr_strip(expr);
    return expr->kind == EXPR_MEMBER && expr->as.member.is_bit_field;
}

bool expr_mentions(const Expr *expr, const Symbol *symbol)
{
    for (int i = 0; i < expr->operands.count; i++)
        if (expr_mentions(expr->operands.items[i], symbol))
            return true;
    return expr->kind == EXPR_VARIABLE && expr->as.symbol == symbol;
}

void expr_walk(const Expr *expr, ExprVisitor *visit, void *context)
{
    if (visit(expr, context))
        for (int i = 0; i < expr->operands.count; i++)
            expr_walk(expr->operands.items[i], visit, context);
}

const Expr *expr_with_operands(Arena *arena, const Expr *expr, const Expr *const *operands)
{
    size_t size = sizeof(const Expr *) * (size_t)expr->operands.count;
    if (size == 0 || memcmp((const void *)operands, (const void *)expr->operands.items, size) == 0)
        return expr;
    Expr *copy = arena_copy(arena, expr, sizeof *expr);
    copy->is_verbatim = false;
    copy->operands.items = (const Expr **)arena_copy(arena, (const void *)operands, size);
    copy->operands.capacity = 0;
    if (expr->kind == EXPR_OPAQUE && !expr->as.opaque.as_read)
        copy->as.opaque.as_read = expr;
    const Expr *whole = expr_strip(copy->operands.items[0]);
    if (expr->kind == EXPR_MEMBER && expr->as.member.through_pointer && whole->kind == EXPR_UNARY &&
        whole->as.op == OP_ADDRESS && whole->operands.items[0]->type->kind == TYPE_RECORD) {
        copy->operands.items[0] = whole->operands.items[0];
        copy->as.member.through_pointer = false;
    }
    return copy;
}

const Expr *expr_map(Arena *arena, const Expr *expr, ExprMapper *replace, void *context)
{
    const Expr *replacement = replace(expr, context);
    if (replacement)
        return replacement;
    g_autofree const Expr **operands = g_new(const Expr *, (size_t)expr->operands.count);
    for (int i = 0; i < expr->operands.count; i++)
        operands[i] = expr_map(arena, expr->operands.items[i], replace, context);
    return expr_with_operands(arena, expr, operands);
}

typedef struct {
    const Symbol *symbol;
    const Expr *value;
} Substitution;

static const Expr *substitute(const Expr *expr, void *context)
{
    const Substitution *substitution = context;
    bool matches = expr->kind == EXPR_VARIABLE && expr->as.symbol == substitution->symbol;
    return matches ? substitution->value : NULL;
}

const Expr *expr_substitute(Arena *arena, const Expr *expr, const Symbol *symbol, const Expr *value)
{
    return expr_map(arena, expr, substitute, &(Substitution){symbol, value});
}

const char *operator_text(Operator op)
{
    static const char *const texts[] = {
        [OP_NONE] = "",
        [OP_ADD] = "+",
        [OP_SUBTRACT] = "-",
        [OP_MULTIPLY] = "*",
        [OP_DIVIDE] = "/",
        [OP_REMAINDER] = "%",
        [OP_POWER] = "**",
        [OP_SHIFT_LEFT] = "<<",
        [OP_SHIFT_RIGHT] = ">>",
        [OP_BIT_AND] = "&",
        [OP_BIT_OR] = "|",
        [OP_BIT_XOR] = "^",
        [OP_LESS] = "<",
        [OP_LESS_EQUAL] = "<=",
        [OP_GREATER] = ">",
        [OP_GREATER_EQUAL] = ">=",
        [OP_EQUAL] = "==",
        [OP_NOT_EQUAL] = "!=",
        [OP_AND] = "&&",
        [OP_OR] = "||",
        [OP_COMMA] = ",",
        [OP_NEGATE] = "-",
        [OP_PLUS] = "+",
        [OP_NOT] = "!",
        [OP_BIT_NOT] = "~",
        [OP_ADDRESS] = "&",
        [OP_DEREFERENCE] = "*",
        [OP_PRE_INCREMENT] = "++",
        [OP_PRE_DECREMENT] = "--",
        [OP_POST_INCREMENT] = "++",
        [OP_POST_DECREMENT] = "--",
    };
    return texts[op];
}

bool operator_compares(Operator op)
{
    return op >= OP_LESS && op <= OP_NOT_EQUAL;
}

bool operator_steps(Operator op)
{
    return op >= OP_PRE_INCREMENT && op <= OP_POST_DECREMENT;
}
