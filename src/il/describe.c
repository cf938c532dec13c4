/* An expression as short text for a message, in no particular language. */
#include "il/expr.h"

#include <inttypes.h>

enum { LONGEST_DESCRIPTION = 60 };

static void append(GString *out, const Expr *expr);

static void append_operand(GString *out, const Expr *expr)
{
    bool is_loose = expr->kind == EXPR_BINARY || expr->kind == EXPR_CONDITIONAL;
    g_string_append(out, is_loose ? "(" : "");
    append(out, expr);
    g_string_append(out, is_loose ? ")" : "");
}

static void append_list(GString *out, const Expr *expr, int first, const char *open,
                        const char *between, const char *close)
{
    g_string_append(out, open);
    for (int i = first; i < expr->operands.count; i++) {
        g_string_append(out, i > first ? between : "");
        append(out, expr->operands.items[i]);
    }
    g_string_append(out, close);
}

static void append_text(GString *out, Span span)
{
    for (int i = span.begin; i < span.end; i++) {
        char c = span.source->text[i];
        if (!g_ascii_isspace(c))
            g_string_append_c(out, c);
        else if (out->len && out->str[out->len - 1] != ' ')
            g_string_append_c(out, ' ');
    }
}

/* Whether the text that a changed element or member came from is spelled a(i)%x. */
static bool selects_in_parentheses(const Expr *part)
{
    const Span span = part->span;
    if (!span.source || span.end <= span.begin)
        return false;
    const char *last = span.source->text + span.end - 1;
    if (part->kind == EXPR_ELEMENT)
        return *last == ')';
    while (last > span.source->text + span.begin &&
           (g_ascii_isalnum(*last) || *last == '_' || *last == ' '))
        last--;
    return *last == '%';
}

static void append(GString *out, const Expr *expr)
{
    static const char *const intrinsics[] = {"min(",    "max(",    "floor_divide(",
                                             "lbound(", "extent(", "disjoint(",
                                             "await(",  "post(",   "keep_memory("};
    const Expr *const *operands = expr->operands.items;
    if (expr->is_verbatim) {
        append_text(out, expr->span);
        return;
    }
    switch (expr->kind) {
    case EXPR_INTEGER:
        g_string_append_printf(out, "%" PRId64, expr->as.integer);
        break;
    case EXPR_LITERAL:
        g_string_append(out, expr->as.text);
        break;
    case EXPR_VARIABLE:
        g_string_append(out, expr->as.symbol->name);
        break;
    case EXPR_ELEMENT:
        append_operand(out, operands[0]);
        if (selects_in_parentheses(expr))
            append_list(out, expr, 1, "(", ", ", ")");
        else
            append_list(out, expr, 1, "[", "][", "]");
        break;
    case EXPR_MEMBER:
        append_operand(out, operands[0]);
        g_string_append(out, selects_in_parentheses(expr)      ? "%"
                             : expr->as.member.through_pointer ? "->"
                                                               : ".");
        g_string_append(out, expr->as.member.name);
        break;
    case EXPR_UNARY:
        g_string_append(out, operator_text(expr->as.op));
        append_operand(out, operands[0]);
        break;
    case EXPR_BINARY:
    case EXPR_ASSIGN:
        append_operand(out, operands[0]);
        g_string_append_printf(out, " %s%s ", operator_text(expr->as.op),
                               expr->kind == EXPR_ASSIGN ? "=" : "");
        append_operand(out, operands[1]);
        break;
    case EXPR_CONDITIONAL:
        append_operand(out, operands[0]);
        append_list(out, expr, 1, " ? ", " : ", "");
        break;
    case EXPR_CALL:
        append_operand(out, operands[0]);
        append_list(out, expr, 1, "(", ", ", ")");
        break;
    case EXPR_INTRINSIC:
        append_list(out, expr, 0, intrinsics[expr->as.intrinsic], ", ", ")");
        break;
    case EXPR_RANGE:
        append_list(out, expr, 0, "", ":", "");
        break;
    case EXPR_CONVERT:
    case EXPR_MACRO:
        append_operand(out, operands[0]);
        break;
    case EXPR_PAREN:
    case EXPR_OPAQUE:
        append_list(out, expr, 0, "(", ", ", ")");
        break;
    case EXPR_ABSENT:
        break;
    }
}

const char *expr_describe(Arena *arena, const Expr *expr)
{
    g_autoptr(GString) out = g_string_new(NULL);
    append(out, expr);
    if (out->len > LONGEST_DESCRIPTION)
        g_string_append(g_string_truncate(out, LONGEST_DESCRIPTION - 3), "...");
    return arena_defer(arena, g_utf8_make_valid(out->str, -1), g_free);
}
