/* Prints MATLAB's expressions. */
#include "lang/matlab/print/print.h"

#include <inttypes.h>
#include <string.h>

static Binding binding_of(const Expr *expr)
{
    const Infix *infix = infix_of(expr);
    Form form = form_of(expr);
    if (infix)
        return infix->binding;
    if (form_is_transpose(expr))
        return BIND_POWER;
    if (expr->kind == EXPR_ASSIGN || form == FORM_LAMBDA)
        return BIND_ASSIGN;
    if (expr->kind == EXPR_UNARY || (expr->kind == EXPR_INTEGER && expr->as.integer < 0))
        return BIND_UNARY;
    return expr->kind == EXPR_RANGE ? BIND_RANGE : BIND_PRIMARY;
}

static void print_list(const Namer *namer, const Expr *expr, int first, const char *const marks[3],
                       GString *out)
{
    g_string_append(out, marks[0]);
    for (int i = first; i < expr->operands.count; i++) {
        g_string_append(out, i > first ? marks[1] : "");
        matlab_print_expr(namer, expr->operands.items[i], BIND_ASSIGN, out);
    }
    g_string_append(out, marks[2]);
}

/* The user's blanks would split an element of a row, as in f (x) or a -b. */
static const Expr *retype(const Expr *expr, void *arena)
{
    if (expr->operands.count == 0 || form_of(expr) >= FORM_HANDLE)
        return expr;
    Expr *copy = arena_copy(arena, expr, sizeof *expr);
    copy->is_verbatim = false;
    copy->operands.items = ARENA_ARRAY(arena, const Expr *, expr->operands.count);
    for (int i = 0; i < expr->operands.count; i++)
        copy->operands.items[i] = retype(expr->operands.items[i], arena);
    return copy;
}

static void print_row(const Namer *namer, const Expr *row, GString *out)
{
    Arena *arena = arena_new();
    print_list(namer, retype(row, arena), 0, (const char *[]){"", ", ", ""}, out);
    arena_free(arena);
}

static void print_span(Span span, GString *out)
{
    g_string_append_len(out, span.source->text + span.begin, span.end - span.begin);
}

static void print_infix(const Namer *namer, const Expr *expr, const Infix *infix, GString *out)
{
    matlab_print_expr(namer, expr->operands.items[0], infix->binding, out);
    g_string_append_printf(out, " %s ", infix->text);
    matlab_print_expr(namer, expr->operands.items[1], infix->binding + 1, out);
}

static void print_form(const Namer *namer, const Expr *expr, GString *out)
{
    Form form = form_of(expr);
    const Expr *const *parts = expr->operands.items;
    if (form == FORM_MATRIX || form == FORM_CELL) {
        print_list(namer, expr, 0,
                   form == FORM_CELL ? (const char *[]){"{", "; ", "}"}
                                     : (const char *[]){"[", "; ", "]"},
                   out);
    } else if (form == FORM_ROW) {
        print_row(namer, expr, out);
    } else if (form == FORM_CONTENT || form == FORM_FIELD) {
        matlab_print_expr(namer, parts[0], BIND_PRIMARY, out);
        print_list(namer, expr, 1,
                   form == FORM_FIELD ? (const char *[]){".(", "", ")"}
                                      : (const char *[]){"{", ", ", "}"},
                   out);
    } else if (form == FORM_LAMBDA && expr->as.opaque.as_read) {
        Span body = expr->as.opaque.as_read->operands.items[0]->span;
        print_span((Span){body.source, expr->span.begin, body.begin}, out);
        matlab_print_expr(namer, parts[0], BIND_ASSIGN, out);
    } else if (form >= FORM_HANDLE) {
        print_span(expr->span, out);
    } else {
        if (expr->operands.count > 0)
            matlab_print_expr(namer, parts[0], BIND_PRIMARY, out);
        g_string_append(out, form_text(form));
    }
}

static void print_unary(const Namer *namer, const Expr *expr, GString *out)
{
    Operator op = expr->as.op;
    bool follows = op == OP_POST_INCREMENT || op == OP_POST_DECREMENT;
    const char *text = op == OP_NOT ? "~" : operator_text(op);
    g_string_append(out, follows ? "" : text);
    matlab_print_expr(namer, expr->operands.items[0], BIND_POWER, out);
    g_string_append(out, follows ? text : "");
}

static void print_range(const Namer *namer, const Expr *const *parts, GString *out)
{
    matlab_print_expr(namer, parts[0], BIND_ADD, out);
    g_string_append_c(out, ':');
    if (parts[2]->kind != EXPR_ABSENT) {
        matlab_print_expr(namer, parts[2], BIND_ADD, out);
        g_string_append_c(out, ':');
    }
    matlab_print_expr(namer, parts[1], BIND_ADD, out);
}

/* What only recipes build, as calls of the functions that do the same. */
static const char *function_of(const Expr *expr)
{
    if (expr->kind == EXPR_INTRINSIC)
        return expr->as.intrinsic == INTRINSIC_MIN ? "min(" : "max(";
    if (expr->kind == EXPR_BINARY && expr->as.op == OP_REMAINDER)
        return "rem(";
    return expr->kind == EXPR_CONDITIONAL ? "ifelse(" : "(";
}

static void print_node(const Namer *namer, const Expr *expr, GString *out)
{
    const Expr *const *parts = expr->operands.items;
    switch (expr->kind) {
    case EXPR_INTEGER:
        if (expr->type->kind == TYPE_BOOLEAN)
            g_string_append(out, expr->as.integer ? "true" : "false");
        else
            g_string_append_printf(out, "%" PRId64, expr->as.integer);
        break;
    case EXPR_LITERAL:
        g_string_append(out, expr->as.text);
        break;
    case EXPR_VARIABLE:
        g_string_append(out, namer ? namer_name(namer, expr->as.symbol) : expr->as.symbol->name);
        break;
    case EXPR_ELEMENT:
    case EXPR_CALL:
        matlab_print_expr(namer, parts[0], BIND_PRIMARY, out);
        print_list(namer, expr, 1, (const char *[]){"(", ", ", ")"}, out);
        break;
    case EXPR_MEMBER:
        matlab_print_expr(namer, parts[0], BIND_PRIMARY, out);
        g_string_append_printf(out, ".%s", expr->as.member.name);
        break;
    case EXPR_UNARY:
        print_unary(namer, expr, out);
        break;
    case EXPR_ASSIGN:
        matlab_print_expr(namer, parts[0], BIND_PRIMARY, out);
        g_string_append_printf(out,
                               " %s= ", expr->as.op == OP_POWER ? "^" : operator_text(expr->as.op));
        matlab_print_expr(namer, parts[1], BIND_ASSIGN, out);
        break;
    case EXPR_RANGE:
        print_range(namer, parts, out);
        break;
    case EXPR_OPAQUE:
        print_form(namer, expr, out);
        break;
    case EXPR_BINARY:
    case EXPR_CONDITIONAL:
    case EXPR_INTRINSIC:
    case EXPR_CONVERT:
    case EXPR_PAREN:
    case EXPR_MACRO:
        print_list(namer, expr, 0, (const char *[]){function_of(expr), ", ", ")"}, out);
        break;
    case EXPR_ABSENT:
        break;
    }
}

/* Text that runs over lines may do so only inside the brackets that it came from. */
static bool can_be_copied(const Expr *expr)
{
    return expr->is_verbatim && span_line(expr->span) == span_last_line(expr->span);
}

void matlab_print_expr(const Namer *namer, const Expr *expr, Binding context, GString *out)
{
    bool needs_parens = binding_of(expr) < context;
    const Infix *infix = infix_of(expr);
    g_string_append(out, needs_parens ? "(" : "");
    if (can_be_copied(expr))
        print_span(expr->span, out);
    else if (infix)
        print_infix(namer, expr, infix, out);
    else
        print_node(namer, expr, out);
    g_string_append(out, needs_parens ? ")" : "");
}
