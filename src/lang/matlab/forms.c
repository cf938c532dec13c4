/* The tables of forms and operators. */
#include "lang/matlab/forms.h"

#include "base/diag.h"
#include "il/build.h"

#include <string.h>

static const char *const form_texts[] = {
    [FORM_NONE] = "",
    [FORM_TIMES] = ".*",
    [FORM_RIGHT_DIVIDE] = "./",
    [FORM_LEFT_DIVIDE] = ".\\",
    [FORM_POWER] = ".^",
    [FORM_SOLVE] = "\\",
    [FORM_TRANSPOSE] = ".'",
    [FORM_CONJUGATE_TRANSPOSE] = "'",
    [FORM_COLON] = ":",
    [FORM_END] = "end",
    [FORM_IGNORED] = "~",
    [FORM_MATRIX] = "a concatenation",
    [FORM_CELL] = "a cell array",
    [FORM_ROW] = "a row",
    [FORM_CONTENT] = "the content of a cell",
    [FORM_FIELD] = "a computed field",
    [FORM_HANDLE] = "a function handle",
    [FORM_LAMBDA] = "an anonymous function",
    [FORM_COMMAND] = "a command",
};

/* Of two spellings the first is printed. */
static const Infix infixes[] = {
    {"||", BIND_OR, OP_OR, FORM_NONE, "oror"},
    {"&&", BIND_AND, OP_AND, FORM_NONE, "andand"},
    {"|", BIND_EACH_OR, OP_BIT_OR, FORM_NONE, "or"},
    {"&", BIND_EACH_AND, OP_BIT_AND, FORM_NONE, "and"},
    {"<", BIND_COMPARE, OP_LESS, FORM_NONE, "lt"},
    {"<=", BIND_COMPARE, OP_LESS_EQUAL, FORM_NONE, "le"},
    {">", BIND_COMPARE, OP_GREATER, FORM_NONE, "gt"},
    {">=", BIND_COMPARE, OP_GREATER_EQUAL, FORM_NONE, "ge"},
    {"==", BIND_COMPARE, OP_EQUAL, FORM_NONE, "eq"},
    {"~=", BIND_COMPARE, OP_NOT_EQUAL, FORM_NONE, "ne"},
    {"!=", BIND_COMPARE, OP_NOT_EQUAL, FORM_NONE, "ne"},
    {"+", BIND_ADD, OP_ADD, FORM_NONE, "plus"},
    {"-", BIND_ADD, OP_SUBTRACT, FORM_NONE, "minus"},
    {".+", BIND_ADD, OP_ADD, FORM_NONE, "plus"},
    {".-", BIND_ADD, OP_SUBTRACT, FORM_NONE, "minus"},
    {"*", BIND_MULTIPLY, OP_MULTIPLY, FORM_NONE, "mtimes"},
    {"/", BIND_MULTIPLY, OP_DIVIDE, FORM_NONE, "mrdivide"},
    {"\\", BIND_MULTIPLY, OP_NONE, FORM_SOLVE, "mldivide"},
    {".*", BIND_MULTIPLY, OP_NONE, FORM_TIMES, "times"},
    {"./", BIND_MULTIPLY, OP_NONE, FORM_RIGHT_DIVIDE, "rdivide"},
    {".\\", BIND_MULTIPLY, OP_NONE, FORM_LEFT_DIVIDE, "ldivide"},
    {"^", BIND_POWER, OP_POWER, FORM_NONE, "mpower"},
    {"**", BIND_POWER, OP_POWER, FORM_NONE, "mpower"},
    {".^", BIND_POWER, OP_NONE, FORM_POWER, "power"},
    {".**", BIND_POWER, OP_NONE, FORM_POWER, "power"},
};

Form form_of(const Expr *expr)
{
    for (size_t i = 1; expr->kind == EXPR_OPAQUE && i < G_N_ELEMENTS(form_texts); i++)
        if (expr->as.opaque.form == form_texts[i])
            return (Form)i;
    return FORM_NONE;
}

const char *form_callee(const Expr *expr)
{
    if (expr->kind == EXPR_CALL || form_of(expr) == FORM_COMMAND)
        expr = expr->operands.items[0];
    return expr->kind == EXPR_VARIABLE && expr->as.symbol->kind == SYMBOL_ROUTINE
               ? expr->as.symbol->name
               : NULL;
}

bool form_is_transpose(const Expr *expr)
{
    return form_of(expr) == FORM_TRANSPOSE || form_of(expr) == FORM_CONJUGATE_TRANSPOSE;
}

Expr *form_build(Arena *arena, Form form, const Expr *const *operands, int count)
{
    Expr *expr = build_expr(arena, EXPR_OPAQUE, &type_unknown, operands, count);
    expr->as.opaque.form = form_texts[form];
    expr->as.opaque.is_pure = form != FORM_COMMAND;
    return expr;
}

const char *form_text(Form form)
{
    return form_texts[form];
}

bool form_equal(const Expr *a, const Expr *b)
{
    a = expr_strip(a);
    b = expr_strip(b);
    Form form = form_of(a);
    if (a->kind != b->kind || form != form_of(b) || a->operands.count != b->operands.count)
        return false;
    if (a->kind == EXPR_VARIABLE && a->as.symbol->kind == SYMBOL_ROUTINE)
        return strcmp(a->as.symbol->name, b->as.symbol->name) == 0;
    if (form == FORM_NONE ? a->operands.count == 0 : form >= FORM_HANDLE)
        return expr_equal(a, b);
    if (a->kind == EXPR_MEMBER && strcmp(a->as.member.name, b->as.member.name) != 0)
        return false;
    bool has_operator = a->kind == EXPR_UNARY || a->kind == EXPR_BINARY || a->kind == EXPR_ASSIGN;
    if (has_operator && a->as.op != b->as.op)
        return false;
    for (int i = 0; i < a->operands.count; i++)
        if (!form_equal(a->operands.items[i], b->operands.items[i]))
            return false;
    return true;
}

const Infix *infix_at(const char *text)
{
    const Infix *found = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(infixes); i++) {
        size_t length = strlen(infixes[i].text);
        if (strncmp(text, infixes[i].text, length) == 0 && (!found || length > strlen(found->text)))
            found = &infixes[i];
    }
    return found;
}

const Infix *infix_of(const Expr *expr)
{
    Form form = form_of(expr);
    for (size_t i = 0; i < G_N_ELEMENTS(infixes); i++)
        if (expr->kind == EXPR_BINARY ? infixes[i].op == expr->as.op
                                      : form != FORM_NONE && infixes[i].form == form)
            return &infixes[i];
    return NULL;
}

bool matlab_may_have_objects(const Unit *unit)
{
    const MatlabFile *file = unit->details;
    return file->has_classes || file->has_unknown_path;
}
