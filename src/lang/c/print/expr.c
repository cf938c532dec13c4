/* Expressions as C spells them. */
#include "lang/c/print/printer.h"

#include "base/diag.h"
#include "il/build.h"
#include "lang/import.h"

#include <inttypes.h>
#include <string.h>

static Binds binds_of_operator(Operator op)
{
    static const Binds binds[] = {[OP_ADD] = BINDS_SUM,           [OP_SUBTRACT] = BINDS_SUM,
                                  [OP_MULTIPLY] = BINDS_PRODUCT,  [OP_DIVIDE] = BINDS_PRODUCT,
                                  [OP_REMAINDER] = BINDS_PRODUCT, [OP_SHIFT_LEFT] = BINDS_SHIFT,
                                  [OP_SHIFT_RIGHT] = BINDS_SHIFT, [OP_BIT_AND] = BINDS_BIT_AND,
                                  [OP_BIT_OR] = BINDS_BIT_OR,     [OP_BIT_XOR] = BINDS_BIT_XOR,
                                  [OP_LESS] = BINDS_ORDER,        [OP_LESS_EQUAL] = BINDS_ORDER,
                                  [OP_GREATER] = BINDS_ORDER,     [OP_GREATER_EQUAL] = BINDS_ORDER,
                                  [OP_EQUAL] = BINDS_EQUALITY,    [OP_NOT_EQUAL] = BINDS_EQUALITY,
                                  [OP_AND] = BINDS_AND,           [OP_OR] = BINDS_OR,
                                  [OP_COMMA] = BINDS_COMMA};
    ASSERT(op <= OP_COMMA && op != OP_POWER);
    return binds[op];
}

static bool is_postfix(Operator op)
{
    return op == OP_POST_INCREMENT || op == OP_POST_DECREMENT;
}

static bool is_new_list(const Expr *expr)
{
    return expr->kind == EXPR_OPAQUE && !expr->span.source &&
           g_str_equal(expr->as.opaque.form, FORM_LIST);
}

/* Whether an opaque expression is a list, or names, members, calls and subscripts alone. */
static bool is_postfix_text(const Expr *expr)
{
    static const char pattern[] = "^\\w(\\w|\\.|::|->|([(\\[](?:[^][()\"']|(?2))*[])]))*$";
    g_autofree char *text =
        g_strndup(expr->span.source ? expr->span.source->text + expr->span.begin : "",
                  (gsize)(expr->span.end - expr->span.begin));
    return *text == '{' || (!strstr(expr->as.opaque.form, "macro") &&
                            g_regex_match_simple(pattern, text, G_REGEX_RAW, 0));
}

static Binds binds_of(const Printer *printer, const Expr *expr)
{
    switch (expr->kind) {
    case EXPR_INTEGER:
        return expr->as.integer < 0 ? BINDS_PREFIX : BINDS_POSTFIX;
    case EXPR_UNARY:
        return is_postfix(expr->as.op) ? BINDS_POSTFIX : BINDS_PREFIX;
    case EXPR_BINARY:
        return binds_of_operator(expr->as.op);
    case EXPR_CONDITIONAL:
        return BINDS_CONDITIONAL;
    case EXPR_ASSIGN:
        return BINDS_ASSIGN;
    case EXPR_CONVERT:
        return BINDS_PREFIX;
    case EXPR_MACRO:
        return expr->as.macro.as_read && !print_is_call(printer, expr->span)
                   ? binds_of(printer, expr->as.macro.as_read)
                   : BINDS_POSTFIX;
    case EXPR_OPAQUE:
        return is_new_list(expr) || is_postfix_text(expr) ? BINDS_POSTFIX : BINDS_ASSIGN;
    case EXPR_LITERAL:
    case EXPR_VARIABLE:
    case EXPR_ELEMENT:
    case EXPR_MEMBER:
    case EXPR_CALL:
    case EXPR_INTRINSIC:
    case EXPR_PAREN:
    case EXPR_RANGE:
    case EXPR_ABSENT:
        return BINDS_POSTFIX;
    }
    UNREACHABLE();
}

bool print_mentions_renamed(const Printer *printer, const Expr *expr)
{
    const SymbolList *renamed = namer_renamed(printer->namer);
    for (int i = 0; i < renamed->count; i++)
        if (expr_mentions(expr, renamed->items[i]))
            return true;
    return false;
}

static bool is_copied(const Printer *printer, const Expr *expr)
{
    return expr->is_verbatim && !print_mentions_renamed(printer, expr) &&
           !print_is_stale(printer, expr->span, NOWHERE);
}

static bool is_constant_expression(const Printer *printer, const Expr *expr)
{
    if (expr->kind == EXPR_VARIABLE)
        return expr->as.symbol->kind == SYMBOL_CONSTANT &&
               (!expr->as.symbol->is_generated || print_is_enumerator(printer, expr->as.symbol));
    bool is_constant = expr->type->kind == TYPE_INTEGER && expr->kind != EXPR_CALL &&
                       (expr->kind != EXPR_INTRINSIC || !print_needs_binding(expr));
    for (int i = 0; i < expr->operands.count && is_constant; i++)
        is_constant = is_constant_expression(printer, expr->operands.items[i]);
    return is_constant;
}

bool print_is_enumerator(const Printer *printer, const Symbol *symbol)
{
    return symbol->kind == SYMBOL_CONSTANT && symbol->is_generated && !printer->details->is_cpp &&
           type_equal(symbol->type, &type_int) && is_constant_expression(printer, symbol->value);
}

static void print_integer(Printer *printer, const Expr *expr)
{
    const Type *type = expr->type;
    int64_t value = expr->as.integer;
    if (type->kind == TYPE_BOOLEAN && printer->details->is_cpp) {
        put(printer, value ? "true" : "false");
        return;
    }
    bool is_long = type->size > type_int.size;
    const char *sign = type->is_unsigned && type->size >= type_int.size ? "u" : "";
    /* The most negative value has no literal. */
    bool is_least = value == (is_long ? INT64_MIN : INT32_MIN);
    g_string_append_printf(printer->writer.out, "%s%" PRId64 "%s%s%s", is_least ? "(" : "",
                           value + is_least, sign, is_long ? "L" : "", is_least ? " - 1)" : "");
}

static void print_unary(Printer *printer, const Expr *expr)
{
    const Expr *operand = expr->operands.items[0];
    if (is_postfix(expr->as.op)) {
        print_expr(printer, operand, BINDS_POSTFIX);
        put(printer, operator_text(expr->as.op));
        return;
    }
    if (expr->as.op == OP_ADDRESS)
        operand = print_addressable(printer, operand);
    /* - -x must not run together. */
    bool is_sign = expr->as.op == OP_NEGATE || expr->as.op == OP_PLUS;
    put(printer, operator_text(expr->as.op));
    print_expr(printer, operand,
               is_sign && operand->kind != EXPR_CONVERT ? BINDS_POSTFIX : BINDS_PREFIX);
}

/* What an operand must bind at to need no parentheses, counting those that compilers ask for. */
static Binds least_for(Operator op, const Expr *operand, bool is_right)
{
    Binds own = binds_of_operator(op);
    if (!is_right && operand->kind == EXPR_BINARY && operand->as.op == op && !operator_compares(op))
        return own;
    if (own == BINDS_OR || own == BINDS_AND)
        return BINDS_BIT_OR;
    if (own == BINDS_SHIFT || (own >= BINDS_BIT_OR && own <= BINDS_BIT_AND))
        return BINDS_PRODUCT;
    if (operator_compares(op))
        return operand->kind == EXPR_UNARY && operand->as.op == OP_NOT ? BINDS_POSTFIX
                                                                       : BINDS_SHIFT;
    return (Binds)(own + is_right);
}

/* Spells out the conversions that compilers warn of in a comparison or a choice. */
static const Expr *without_warning(Printer *printer, const Expr *operand, const Expr *other)
{
    const Type *common = type_common(operand->type, other->type);
    const Symbol *own = expr_variable(operand), *theirs = expr_variable(other);
    int64_t value = 0;
    bool mixes_signs = common->kind == TYPE_INTEGER && common->is_unsigned &&
                       operand->type->kind == TYPE_INTEGER && !operand->type->is_unsigned &&
                       !(expr_current_value(operand, &value) && value >= 0);
    bool mixes_enums = own && theirs && print_is_enumerator(printer, own) &&
                       theirs->kind == SYMBOL_CONSTANT && common->kind == TYPE_INTEGER;
    if (!mixes_signs && !mixes_enums)
        return operand;
    return build_expr(printer->arena, EXPR_CONVERT, type_mutable(printer->arena, common), &operand,
                      1);
}

static void print_infix(Printer *printer, const char *text, Binds binds)
{
    put(printer, binds == BINDS_COMMA ? "" : " ");
    put(printer, text);
    writer_blank(&printer->writer, printer->depth + (int)binds);
}

static void print_operation(Printer *printer, Operator op, const Expr *left, const Expr *right)
{
    print_expr(printer, left, least_for(op, left, false));
    print_infix(printer, operator_text(op), binds_of_operator(op));
    print_expr(printer, right, least_for(op, right, true));
}

void print_canonical_test(Printer *printer, const Expr *expr)
{
    if (expr->kind == EXPR_BINARY)
        print_operation(printer, expr->as.op, expr->operands.items[0],
                        without_warning(printer, expr->operands.items[1], expr->operands.items[0]));
    else
        print_expr(printer, expr, BINDS_ASSIGN);
}

static void print_binary(Printer *printer, const Expr *expr)
{
    Operator op = expr->as.op;
    const Expr *left = expr->operands.items[0], *right = expr->operands.items[1];
    if (operator_compares(op) && !expr->span.source) {
        left = without_warning(printer, left, right);
        right = without_warning(printer, right, left);
    }
    print_operation(printer, op, left, right);
}

static void print_conditional(Printer *printer, const Expr *expr)
{
    const Expr *const *operands = expr->operands.items;
    const Expr *then = operands[1], *otherwise = operands[2];
    if (!expr->span.source) {
        then = without_warning(printer, then, otherwise);
        otherwise = without_warning(printer, otherwise, then);
    }
    print_expr(printer, operands[0], BINDS_OR);
    writer_blank(&printer->writer, printer->depth + BINDS_CONDITIONAL);
    put(printer, "? ");
    print_expr(printer, then, BINDS_OR);
    writer_blank(&printer->writer, printer->depth + BINDS_CONDITIONAL + 1);
    put(printer, ": ");
    print_expr(printer, otherwise, BINDS_CONDITIONAL);
}

static void print_list(Printer *printer, const char *open, const ExprList *items, int first,
                       const char *close)
{
    put(printer, open);
    printer->depth += BINDS_POSTFIX;
    for (int i = first; i < items->count; i++) {
        if (i > first)
            print_infix(printer, ",", BINDS_COMMA);
        print_expr(printer, items->items[i], BINDS_ASSIGN);
    }
    printer->depth -= BINDS_POSTFIX;
    put(printer, close);
}

static void print_method_call(Printer *printer, const Expr *call)
{
    const Symbol *method = expr_variable(call->operands.items[0]);
    const Expr *self = call->operands.items[call->operands.count - 1];
    const bool is_address = self->kind == EXPR_UNARY && self->as.op == OP_ADDRESS;
    const char *colon = strrchr(method->name, ':');
    print_expr(printer, is_address ? self->operands.items[0] : self, BINDS_POSTFIX);
    put(printer, is_address ? "." : "->");
    writer_name(&printer->writer, method, colon ? colon + 1 : method->name);
    print_list(printer, "(", &(ExprList){call->operands.items, call->operands.count - 1, 0}, 1,
               ")");
}

static void print_call(Printer *printer, const Expr *expr)
{
    if (details_is_method(expr_variable(expr->operands.items[0]))) {
        print_method_call(printer, expr);
        return;
    }
    print_expr(printer, expr->operands.items[0], BINDS_POSTFIX);
    print_list(printer, "(", &expr->operands, 1, ")");
}

static void print_convert(Printer *printer, const Expr *expr)
{
    if (print_true_address(printer, expr))
        return;
    bool is_truth = expr->type->kind == TYPE_BOOLEAN && !expr->type->spelling;
    if (is_truth) {
        put(printer, "!!");
    } else {
        put(printer, "(");
        print_declarator(printer, expr->type, "");
        put(printer, ")");
    }
    print_expr(printer, expr->operands.items[0], BINDS_PREFIX);
}

static void print_parenthesized(Printer *printer, const Expr *expr)
{
    put(printer, "(");
    printer->depth += BINDS_POSTFIX;
    print_expr(printer, expr, BINDS_COMMA);
    printer->depth -= BINDS_POSTFIX;
    put(printer, ")");
}

static bool find_splices(Printer *printer, const Expr *expr, SpliceList *splices)
{
    const Expr *as_read = expr->kind == EXPR_MACRO ? expr->as.macro.as_read : NULL;
    ExprList read = {&as_read, 1, 0};
    if (expr->kind == EXPR_OPAQUE)
        read = (expr->as.opaque.as_read ? expr->as.opaque.as_read : expr)->operands;
    else if (!as_read || print_is_stale(printer, expr->span, NOWHERE))
        return false;
    return print_find_splices(printer, expr->span, &read, &expr->operands, splices);
}

/* A changed macro call or opaque expression. The reader lets no opaque expression through whose
 * local variables cannot be replaced; if a global one was, the output must not compile. */
static void print_from_text(Printer *printer, const Expr *expr)
{
    SpliceList splices = {0};
    if (is_new_list(expr))
        print_list(printer, "{", &expr->operands, 0, "}");
    else if (find_splices(printer, expr, &splices))
        print_spliced(printer, expr->span, &splices);
    else
        put(printer, "whet_cannot_change_this_expression");
}

static void print_node(Printer *printer, const Expr *expr)
{
    const Expr *const *operands = expr->operands.items;
    switch (expr->kind) {
    case EXPR_INTEGER:
        print_integer(printer, expr);
        break;
    case EXPR_LITERAL:
        put(printer, expr->as.text);
        break;
    case EXPR_VARIABLE:
        put_symbol(printer, expr->as.symbol);
        break;
    case EXPR_ELEMENT:
        print_element(printer, expr);
        break;
    case EXPR_MEMBER:
        print_member(printer, expr);
        break;
    case EXPR_UNARY:
        print_unary(printer, expr);
        break;
    case EXPR_BINARY:
        print_binary(printer, expr);
        break;
    case EXPR_CONDITIONAL:
        print_conditional(printer, expr);
        break;
    case EXPR_ASSIGN:
        print_expr(printer, operands[0], BINDS_PREFIX);
        print_infix(printer, arena_printf(printer->arena, "%s=", operator_text(expr->as.op)),
                    BINDS_PRODUCT);
        print_expr(printer, operands[1], BINDS_ASSIGN);
        break;
    case EXPR_CALL:
        print_call(printer, expr);
        break;
    case EXPR_INTRINSIC:
        print_bound(printer, expr);
        break;
    case EXPR_CONVERT:
        print_convert(printer, expr);
        break;
    case EXPR_PAREN:
        print_parenthesized(printer, operands[0]);
        break;
    case EXPR_RANGE:
        print_expr(printer, operands[0], BINDS_CONDITIONAL);
        put(printer, " ... ");
        print_expr(printer, operands[1], BINDS_CONDITIONAL);
        break;
    case EXPR_ABSENT:
        break;
    case EXPR_MACRO:
    case EXPR_OPAQUE:
        print_from_text(printer, expr);
        break;
    }
}

/* What is printed in the expression's stead. */
static const Expr *printable(Printer *printer, const Expr *expr)
{
    SpliceList splices = {0};
    if (is_copied(printer, expr))
        return expr;
    if (expr->kind == EXPR_MACRO && !find_splices(printer, expr, &splices))
        return printable(printer, expr->operands.items[0]);
    if ((expr->kind == EXPR_INTRINSIC && !print_needs_binding(expr)) ||
        (expr->kind == EXPR_CONVERT && g_strcmp0(expr->type->spelling, ADDRESS_SPELLING) == 0 &&
         expr->operands.items[0]->type->kind == TYPE_POINTER))
        return printable(printer, print_spelled_out(printer, expr));
    return expr;
}

void print_expr(Printer *printer, const Expr *expr, Binds least)
{
    expr = printable(printer, expr);
    if (binds_of(printer, expr) < least) {
        print_parenthesized(printer, expr);
        return;
    }
    const int begin = ink(printer);
    if (is_copied(printer, expr))
        writer_copy_moved(&printer->writer, expr->span);
    else
        print_node(printer, expr);
    if (expr->kind == EXPR_MACRO && expr->is_verbatim && expr->span.source != printer->unit->source)
        writer_mark(&printer->writer, MARK_NAME, begin, expr->span.source, NULL);
    /* Clang may place a macro's value at an argument, and a mere part of it at the whole call. Its
     * type follows from the names in it. */
    if (expr->kind != EXPR_MACRO || expr->span.source != printer->unit->source)
        writer_mark(&printer->writer, MARK_EXPRESSION, begin, NULL, expr->type);
}
