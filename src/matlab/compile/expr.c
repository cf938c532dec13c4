/* Literals, operators and conditions. */
#include "matlab/compile/lower.h"

#include <string.h>

static Code refuse_expr(Lower *lower, const Expr *expr)
{
    return lower_refuse(lower, expr->span, "not-compilable", "'%s' cannot be compiled",
                        expr_describe(lower->arena, expr));
}

static Code lower_text(Lower *lower, const Expr *literal)
{
    const char *text = literal->as.text, quote[] = {*text, '\0'}, twice[] = {*text, *text, '\0'};
    if (*text == '"' && strchr(text, '\\'))
        return tree_value(lower, "m_call_text",
                          EXPRS(tree_string(lower, arena_printf(lower->arena, "@() %s", text))));
    g_autoptr(GString) plain = g_string_new_len(text + 1, (gssize)strlen(text) - 2);
    g_string_replace(plain, twice, quote, 0);
    return tree_value(lower, *text == '"' ? "m_double_quoted" : "m_text",
                      EXPRS(tree_string(lower, plain->str)));
}

static Code lower_literal(Lower *lower, const Expr *literal)
{
    const char *text = literal->as.text;
    if (strchr("'\"", *text))
        return lower_text(lower, literal);
    bool is_imaginary = literal->type->kind == TYPE_COMPLEX;
    char *digits =
        g_strdelimit(arena_strndup(lower->arena, text, strlen(text) - is_imaginary), "dD", 'e');
    if (digits[strspn(digits, "0123456789.eE+-")] || literal->type == &type_unknown)
        return refuse_expr(lower, literal);
    const Expr *number = tree_word(lower, "%s%s", digits, strpbrk(digits, ".eE") ? "" : ".0");
    return is_imaginary ? tree_value(lower, "m_imaginary", EXPRS(number))
                        : (Code){KIND_DOUBLE, .c = number};
}

static const Expr *c_unary(const Lower *lower, const Type *type, Operator op, const Expr *operand)
{
    Expr *unary = build_expr(lower->arena, EXPR_UNARY, type, &operand, 1);
    unary->as.op = op;
    return unary;
}

/* `test` says what a Value must be to count. */
static const Expr *truth_of(Lower *lower, Code code, const char *test)
{
    if (code.kind == KIND_LOGICAL && code.c->type == &type_int)
        return code.c;
    if (code.kind <= KIND_LOGICAL)
        return tree_call(lower, &type_int, "m_true", EXPRS(code.c));
    return tree_call(lower, &type_int, test, EXPRS(tree_boxed(lower, code)));
}

static const Expr *short_circuit(Lower *lower, const Expr *expr, bool skips, const char *test)
{
    expr = expr_strip(expr);
    Operator op = expr->kind == EXPR_BINARY ? expr->as.op : OP_NONE;
    bool is_each = skips && (op == OP_BIT_AND || op == OP_BIT_OR);
    if (op != OP_AND && op != OP_OR && !is_each)
        return truth_of(lower, lower_operand(lower, expr), test);
    const Expr *left = short_circuit(lower, expr->operands.items[0], is_each, "m_scalar_true");
    const Expr *right = short_circuit(lower, expr->operands.items[1], is_each, "m_scalar_true");
    return tree_binary(lower, &type_int, op == OP_AND || op == OP_BIT_AND ? OP_AND : OP_OR, left,
                       right);
}

const Expr *lower_condition(Lower *lower, const Expr *expr, bool skips)
{
    return short_circuit(lower, expr, skips, "m_all_true");
}

static Code lower_unary(Lower *lower, const Expr *expr)
{
    Operator op = expr->as.op;
    if (operator_steps(op))
        return refuse_expr(lower, expr);
    Code operand = lower_operand(lower, expr->operands.items[0]);
    const char *name = op == OP_NOT ? "not" : op == OP_NEGATE ? "uminus" : "uplus";
    if (operand.kind > KIND_LOGICAL) {
        builtins_trust(lower, name);
        return tree_value(lower, "m_map",
                          EXPRS(tree_word(lower, "M_%s", name), tree_boxed(lower, operand)));
    }
    if (op == OP_NOT)
        return (Code){KIND_LOGICAL,
                      .c = c_unary(lower, &type_int, op, truth_of(lower, operand, NULL))};
    const Expr *number = tree_number(lower, operand);
    return (Code){KIND_DOUBLE,
                  .c = op == OP_PLUS ? number : c_unary(lower, &type_double, op, number)};
}

/* Whether x ^ exponent is real for every x. */
static bool is_whole_literal(const Expr *exponent)
{
    if (exponent->kind == EXPR_UNARY)
        return is_whole_literal(exponent->operands.items[0]);
    return exponent->kind == EXPR_LITERAL && g_str_has_suffix(exponent->as.text, ".0");
}

/* Its `c` is NULL if the result need not be a real scalar. */
static Code scalar_operation(Lower *lower, const char *name, Code left, Code right)
{
    static const struct {
        const char *name;
        Operator op;
    } operators[] = {{"plus", OP_ADD},         {"minus", OP_SUBTRACT}, {"times", OP_MULTIPLY},
                     {"mtimes", OP_MULTIPLY},  {"rdivide", OP_DIVIDE}, {"mrdivide", OP_DIVIDE},
                     {"lt", OP_LESS},          {"le", OP_LESS_EQUAL},  {"gt", OP_GREATER},
                     {"ge", OP_GREATER_EQUAL}, {"eq", OP_EQUAL},       {"ne", OP_NOT_EQUAL}};
    const Expr *x = tree_number(lower, left), *y = tree_number(lower, right);
    for (size_t i = 0; i < G_N_ELEMENTS(operators); i++) {
        bool compares = operator_compares(operators[i].op);
        if (g_str_equal(name, operators[i].name))
            return (Code){compares ? KIND_LOGICAL : KIND_DOUBLE,
                          .c = tree_binary(lower, compares ? &type_int : &type_double,
                                           operators[i].op, x, y)};
    }
    const char *function = arena_printf(lower->arena, "m_%s", name);
    if (g_strv_contains((const char *[]){"and", "or", "xor", NULL}, name))
        return (Code){KIND_LOGICAL, .c = tree_call(lower, &type_int, function, EXPRS(x, y))};
    if (g_str_has_suffix(name, "power"))
        return lower->speculates || is_whole_literal(y) ? tree_double(lower, "m_power", EXPRS(x, y))
                                                        : (Code){0};
    bool are_doubles = left.kind == KIND_DOUBLE && right.kind == KIND_DOUBLE;
    return are_doubles && !g_str_has_suffix(name, "ldivide")
               ? tree_double(lower, function, EXPRS(x, y))
               : (Code){0};
}

Code lower_operation(Lower *lower, const char *name, Code left, Code right)
{
    Code result = left.kind <= KIND_LOGICAL && right.kind <= KIND_LOGICAL
                      ? scalar_operation(lower, name, left, right)
                      : (Code){0};
    if (result.c)
        return result;
    builtins_trust(lower, name);
    const Expr *x = tree_boxed(lower, left), *y = tree_boxed(lower, right);
    if (g_strv_contains((const char *[]){"mtimes", "mrdivide", "mpower", NULL}, name))
        return tree_value(lower, arena_printf(lower->arena, "m_%s", name), EXPRS(x, y));
    if (g_str_has_suffix(name, "ldivide"))
        return tree_value(lower, "m_call", EXPRS(tree_string(lower, name), x, y));
    return tree_value(lower, "m_each", EXPRS(tree_word(lower, "M_%s", name), x, y));
}

static Code transposed(Lower *lower, Code code, Form form)
{
    if (code.kind <= KIND_LOGICAL)
        return code;
    return tree_value(lower, "m_transpose",
                      EXPRS(tree_boxed(lower, code),
                            tree_word(lower, form == FORM_TRANSPOSE ? "false" : "true")));
}

/* The body of an anonymous function is parsed in its own way, which `eval` escapes. */
static const Expr *fused_text(Lower *lower, const Expr *expr, int side, bool is_square)
{
    const char *mark = form_text(form_of(expr_strip(expr->operands.items[side])));
    char *text = arena_printf(lower->arena, "a%s %s %s%s", side ? "" : mark, infix_of(expr)->text,
                              is_square ? "a" : "b", side ? mark : "");
    if (!lower->lambda && builtins_trust(lower, "eval")) {
        GString *quoted = g_string_append(arena_string(lower->arena), text);
        g_string_replace(quoted, "'", "''", 0);
        text = arena_printf(lower->arena, "eval('%s')", quoted->str);
    }
    return tree_string(lower,
                       arena_printf(lower->arena, "@(a%s) %s", is_square ? "" : ", b", text));
}

/* Octave joins a transposition to the product or the solution that it is an operand of. */
static Code lower_fused(Lower *lower, const Expr *expr, const char *name, int side)
{
    const Expr *turned = expr_strip(expr->operands.items[side]);
    Code operands[2];
    for (int i = 0; i < 2; i++)
        operands[i] =
            lower_operand(lower, i == side ? turned->operands.items[0] : expr->operands.items[i]);
    if (operands[0].kind <= KIND_LOGICAL || operands[1].kind <= KIND_LOGICAL) {
        operands[side] = transposed(lower, operands[side], form_of(turned));
        return lower_operation(lower, name, operands[0], operands[1]);
    }
    const Expr *x = tree_boxed(lower, operands[0]), *y = tree_boxed(lower, operands[1]);
    const Expr *apart = fused_text(lower, expr, side, false);
    if (expr->kind != EXPR_BINARY)
        return tree_value(lower, "m_call", EXPRS(apart, x, y));
    bool is_computed = infix_of(expr_strip(turned->operands.items[0])) ||
                       infix_of(expr_strip(expr->operands.items[!side]));
    const Expr *manner = tree_word(lower, "M_%s_TRANSPOSED%s%s", side ? "RIGHT" : "LEFT",
                                   form_of(turned) == FORM_TRANSPOSE ? "" : " | M_CONJUGATED",
                                   is_computed ? " | M_APART" : "");
    return tree_value(lower, "m_fused",
                      EXPRS(x, y, manner, apart, fused_text(lower, expr, side, true)));
}

static Code lower_infix(Lower *lower, const Expr *expr)
{
    if (expr->kind == EXPR_BINARY && (expr->as.op == OP_AND || expr->as.op == OP_OR))
        return (Code){KIND_LOGICAL, .c = lower_condition(lower, expr, false)};
    const char *name = infix_of(expr)->function;
    bool is_product = g_str_equal(name, "mtimes");
    for (int side = 0; side < 2; side++)
        if ((is_product || (side == 0 && form_of(expr) == FORM_SOLVE)) &&
            form_is_transpose(expr_strip(expr->operands.items[side])))
            return lower_fused(lower, expr, name, side);
    Code left = lower_operand(lower, expr->operands.items[0]);
    return lower_operation(lower, name, left, lower_operand(lower, expr->operands.items[1]));
}

/* A logical value is an error there, so it hands over. */
static const Expr *lower_bound(Lower *lower, const Expr *expr)
{
    Code bound = lower_expr(lower, expr);
    return tree_number(lower, bound.kind == KIND_DOUBLE
                                  ? bound
                                  : (Code){KIND_VALUE, .c = tree_boxed(lower, bound)});
}

ExprList lower_bounds(Lower *lower, const Expr *first, const Expr *step, const Expr *limit)
{
    const Expr *parts[] = {first, step, limit};
    ExprList bounds = {0};
    for (int i = 0; i < 3; i++) {
        const Expr *bound =
            parts[i]->kind == EXPR_ABSENT ? tree_word(lower, "1.0") : lower_bound(lower, parts[i]);
        VECTOR_PUSH(lower->arena, &bounds, bound);
    }
    return bounds;
}

static Code lower_row(Lower *lower, const Expr *row, const char *function)
{
    Codes parts = {0};
    for (int i = 0; i < row->operands.count; i++) {
        Code part = lower_expr(lower, row->operands.items[i]);
        VECTOR_PUSH(lower->arena, &parts, part);
    }
    if (parts.count == 0)
        return refuse_expr(lower, row);
    if (parts.count == 1 && parts.items[0].kind <= KIND_LOGICAL && g_str_equal(function, "m_row"))
        return parts.items[0];
    return tree_value(lower, function, tree_all_boxed(lower, (ExprList){0}, &parts));
}

static Code lower_brackets(Lower *lower, const Expr *expr)
{
    bool is_cell = form_of(expr) == FORM_CELL;
    Codes rows = {0};
    if (expr->operands.count == 0)
        return tree_value(lower, is_cell ? "m_no_cells" : "m_empty", (ExprList){0});
    for (int i = 0; i < expr->operands.count; i++) {
        Code row = lower_row(lower, expr->operands.items[i], is_cell ? "m_cell" : "m_row");
        VECTOR_PUSH(lower->arena, &rows, row);
    }
    return rows.count == 1
               ? rows.items[0]
               : tree_value(lower, "m_stack", tree_all_boxed(lower, (ExprList){0}, &rows));
}

static Code lower_end(Lower *lower, const Expr *expr)
{
    const Ending *ending = &lower->ending;
    if (!ending->array || tree_has_effects(ending->array))
        return refuse_expr(lower, expr);
    return tree_double(lower, "m_end",
                       EXPRS(ending->array, tree_word(lower, "%d", ending->position),
                             tree_word(lower, "%d", ending->count)));
}

static Code lower_any(Lower *lower, const Expr *expr, bool is_operand)
{
    expr = expr_strip(expr);
    const Expr *const *parts = expr->operands.items;
    Form form = form_of(expr);
    if (lower->result.refusal)
        return tree_value(lower, "m_empty", (ExprList){0});
    if (calls_is_call(lower, expr))
        return calls_lower(lower, expr, 1).items[0];
    if (expr->kind == EXPR_INTEGER)
        return (Code){KIND_DOUBLE,
                      .c = tree_word(lower, "%" G_GINT64_FORMAT ".0", expr->as.integer)};
    if (expr->kind == EXPR_LITERAL)
        return lower_literal(lower, expr);
    if (expr->kind == EXPR_VARIABLE)
        return variables_read(lower, expr, is_operand);
    if (expr->kind == EXPR_ELEMENT || expr->kind == EXPR_CALL || expr->kind == EXPR_MEMBER ||
        form == FORM_CONTENT)
        return access_read(lower, expr, is_operand);
    if (expr->kind == EXPR_UNARY)
        return lower_unary(lower, expr);
    if (expr->kind == EXPR_RANGE)
        return tree_value(lower, "m_colon", lower_bounds(lower, parts[0], parts[2], parts[1]));
    if (form_is_transpose(expr))
        return transposed(lower, lower_any(lower, parts[0], is_operand), form);
    if (expr->kind != EXPR_ASSIGN && infix_of(expr))
        return lower_infix(lower, expr);
    if (form == FORM_MATRIX || form == FORM_CELL)
        return lower_brackets(lower, expr);
    if (form == FORM_LAMBDA || form == FORM_HANDLE)
        return calls_closure(lower, expr, NULL);
    return form == FORM_END ? lower_end(lower, expr) : refuse_expr(lower, expr);
}

Code lower_expr(Lower *lower, const Expr *expr)
{
    return lower_any(lower, expr, false);
}

Code lower_operand(Lower *lower, const Expr *expr)
{
    return lower_any(lower, expr, true);
}
