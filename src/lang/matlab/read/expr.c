/* MATLAB's expressions. */
#include "lang/matlab/read/parser.h"

#include "il/build.h"

#include <string.h>

static const Type type_text = {.kind = TYPE_TEXT};
static const Type type_complex = {.kind = TYPE_COMPLEX, .size = 16};

static const Expr *read_binary(Parser *parser, Binding weakest);

Symbol *matlab_read_symbol(Parser *parser, const char *name)
{
    Symbol *symbol = g_hash_table_lookup(parser->scope->symbols, name);
    if (!symbol) {
        symbol = ARENA_NEW(parser->arena, Symbol);
        *symbol = (Symbol){.name = name,
                           .kind = SYMBOL_ROUTINE,
                           .type = &type_unknown,
                           .span = scan_span(parser, MAX(0, parser->end - (int)strlen(name)))};
        g_hash_table_insert(parser->scope->symbols, (void *)name, symbol);
    }
    return symbol;
}

static Expr *finish(const Parser *parser, Expr *expr, int begin)
{
    expr->span = scan_span(parser, begin);
    expr->is_verbatim = true;
    return expr;
}

static Expr *node(Parser *parser, ExprKind kind, const ExprList *parts, int begin)
{
    return finish(
        parser, build_expr(parser->arena, kind, &type_unknown, parts->items, parts->count), begin);
}

static Expr *form(Parser *parser, Form kind, const ExprList *parts, int begin)
{
    return finish(parser, form_build(parser->arena, kind, parts->items, parts->count), begin);
}

#define PARTS(...)                                                                                 \
    (&(ExprList){(const Expr *[]){__VA_ARGS__},                                                    \
                 (int)(sizeof((const Expr *[]){__VA_ARGS__}) / sizeof(const Expr *)), 0})
#define NO_PARTS (&(ExprList){0})

/* What brackets change, to be put back after them. */
typedef struct {
    bool in_row, in_parens, in_subscript;
} Setting;

static Setting enter(Parser *parser, Setting setting)
{
    Setting outer = {parser->in_row, parser->in_parens, parser->in_subscript};
    parser->in_row = setting.in_row;
    parser->in_parens = setting.in_parens;
    parser->in_subscript = setting.in_subscript;
    return outer;
}

/* Whether blanks end an element of a row here. Call it after scan_next. */
static bool is_apart(const Parser *parser)
{
    return parser->in_row && parser->at > parser->end;
}

/* Whether one character stands alone as an argument or a target. */
static bool takes_lone(Parser *parser, const char *characters)
{
    const char *text = scan_next(parser);
    if (!*text || !strchr(characters, *text))
        return false;
    char after = text[1 + strspn(text + 1, " \t")];
    bool is_lone = after && strchr(",)]}", after);
    if (is_lone)
        scan_advance(parser, 1);
    return is_lone;
}

/* arguments: [argument {"," argument}] CLOSE */
static void read_arguments(Parser *parser, const char *close, ExprList *parts)
{
    Setting outer = enter(parser, (Setting){.in_parens = true, .in_subscript = true});
    for (bool more = *scan_next(parser) != *close; more; more = scan_take(parser, ",")) {
        const Expr *argument = takes_lone(parser, ":")
                                   ? form(parser, FORM_COLON, NO_PARTS, parser->at - 1)
                                   : matlab_read_expr(parser);
        VECTOR_PUSH(parser->arena, parts, argument);
    }
    scan_expect(parser, close);
    enter(parser, outer);
}

/* row: {expression [","]} */
static const Expr *read_row(Parser *parser)
{
    ExprList elements = {0};
    int begin = parser->at;
    for (char c; (c = *scan_next(parser)) && !strchr("\r\n;]}", c);) {
        if (scan_take(parser, ","))
            continue;
        const Expr *element = takes_lone(parser, "~!")
                                  ? form(parser, FORM_IGNORED, NO_PARTS, parser->at - 1)
                                  : matlab_read_expr(parser);
        VECTOR_PUSH(parser->arena, &elements, element);
    }
    return form(parser, FORM_ROW, &elements, begin);
}

/* rows: {row (";" | NEWLINE)} CLOSE */
static const Expr *read_rows(Parser *parser, Form kind, int begin)
{
    Setting outer = enter(parser, (Setting){.in_row = true, .in_subscript = parser->in_subscript});
    ExprList rows = {0};
    for (char c; (c = *scan_separators(parser)) && !strchr("]}", c);) {
        const Expr *row = read_row(parser);
        VECTOR_PUSH(parser->arena, &rows, row);
    }
    scan_expect(parser, kind == FORM_MATRIX ? "]" : "}");
    enter(parser, outer);
    return form(parser, kind, &rows, begin);
}

static const Expr *read_parenthesized(Parser *parser)
{
    Setting outer =
        enter(parser, (Setting){.in_parens = true, .in_subscript = parser->in_subscript});
    const Expr *inner = matlab_read_expr(parser);
    scan_expect(parser, ")");
    enter(parser, outer);
    return inner;
}

static void read_dotted_name(Parser *parser)
{
    scan_name(parser);
    while (parser->text[parser->at] == '.' && scan_name_length(parser->text + parser->at + 1)) {
        scan_advance(parser, 1);
        scan_name(parser);
    }
}

/* handle: "@" (name {"." name} | "(" parameters ")" expression) */
static const Expr *read_handle(Parser *parser, int begin)
{
    if (!scan_take(parser, "(")) {
        read_dotted_name(parser);
        return form(parser, FORM_HANDLE, NO_PARTS, begin);
    }
    Setting outer = enter(parser, (Setting){.in_parens = true});
    for (bool more = *scan_next(parser) != ')'; more; more = scan_take(parser, ","))
        if (!takes_lone(parser, "~!"))
            matlab_read_expr(parser);
    scan_expect(parser, ")");
    enter(parser, (Setting){.in_parens = outer.in_parens});
    const Expr *body = matlab_read_expr(parser);
    enter(parser, outer);
    return form(parser, FORM_LAMBDA, PARTS(body), begin);
}

static const Expr *literal(Parser *parser, const Type *type, int begin)
{
    Expr *expr = node(parser, EXPR_LITERAL, NO_PARTS, begin);
    expr->type = type;
    expr->as.text = span_text(parser->arena, expr->span);
    return expr;
}

/* Hexadecimal and binary numbers are of integer classes. */
static const Expr *read_number(Parser *parser, int begin)
{
    enum { MOST_DIGITS = 9 };
    scan_number(parser);
    const char *text = span_text(parser->arena, scan_span(parser, begin));
    if (strspn(text, "0123456789") == strlen(text) && strlen(text) <= MOST_DIGITS)
        return finish(parser, build_integer(parser->arena, g_ascii_strtoll(text, NULL, 10)), begin);
    if (strpbrk(text, "xXbB"))
        return literal(parser, &type_unknown, begin);
    return literal(parser, strpbrk(text, "ijIJ") ? &type_complex : &type_double, begin);
}

/* Takes the @class after the name of a method. */
static bool takes_superclass(Parser *parser)
{
    if (parser->text[parser->at] != '@' || !scan_name_length(parser->text + parser->at + 1))
        return false;
    scan_advance(parser, 1);
    read_dotted_name(parser);
    return true;
}

static const Expr *read_name(Parser *parser, int begin)
{
    const char *name = scan_name(parser);
    if (takes_superclass(parser))
        return form(parser, FORM_HANDLE, NO_PARTS, begin);
    return finish(parser, build_variable(parser->arena, matlab_read_symbol(parser, name)), begin);
}

/* primary: number | string | name | "end" | handle | "(" expression ")" | "[" rows | "{" rows */
static const Expr *read_primary(Parser *parser)
{
    const char *text = scan_next(parser);
    int begin = parser->at;
    if (g_ascii_isdigit(*text) || (*text == '.' && g_ascii_isdigit(text[1])))
        return read_number(parser, begin);
    if (*text == '\'' || *text == '"') {
        scan_string(parser);
        /* Double quotes make a string object in MATLAB. */
        return literal(parser, *text == '"' ? &type_unknown : &type_text, begin);
    }
    if (parser->in_subscript && scan_take_word(parser, "end"))
        return form(parser, FORM_END, NO_PARTS, begin);
    if (scan_name_length(text) && !scan_is_keyword(text))
        return read_name(parser, begin);
    if (scan_take(parser, "@") || scan_take(parser, "?"))
        return read_handle(parser, begin);
    if (scan_take(parser, "[") || scan_take(parser, "{"))
        return read_rows(parser, *text == '[' ? FORM_MATRIX : FORM_CELL, begin);
    if (!scan_take(parser, "(")) {
        scan_fail(parser, "expected a value");
        return node(parser, EXPR_ABSENT, NO_PARTS, begin);
    }
    const Expr *inner = read_parenthesized(parser);
    return node(parser, EXPR_PAREN, PARTS(inner), begin);
}

static const Expr *read_subscripts(Parser *parser, const Expr *base, bool has_braces)
{
    ExprList parts = {0};
    VECTOR_PUSH(parser->arena, &parts, base);
    read_arguments(parser, has_braces ? "}" : ")", &parts);
    if (has_braces)
        return form(parser, FORM_CONTENT, &parts, base->span.begin);
    Expr *element = node(parser, EXPR_ELEMENT, &parts, base->span.begin);
    VECTOR_PUSH(parser->arena, &parser->scope->indexed, element);
    return element;
}

/* suffix: "(" arguments | "{" arguments | "." name | ".(" expression ")" | "'" | ".'".
 * Returns NULL if none follows. */
static const Expr *read_suffix(Parser *parser, const Expr *base)
{
    const char *text = scan_next(parser);
    int begin = base->span.begin;
    if (is_apart(parser))
        return NULL;
    if (scan_take(parser, "(") || scan_take(parser, "{"))
        return read_subscripts(parser, base, *text == '{');
    if (scan_take(parser, "'") || scan_take(parser, ".'"))
        return form(parser, *text == '.' ? FORM_TRANSPOSE : FORM_CONJUGATE_TRANSPOSE, PARTS(base),
                    begin);
    if (*text != '.' || infix_at(text) || g_ascii_isdigit(text[1]))
        return NULL;
    scan_advance(parser, 1);
    if (scan_take(parser, "(")) {
        const Expr *name = read_parenthesized(parser);
        return form(parser, FORM_FIELD, PARTS(base, name), begin);
    }
    const char *name = scan_name(parser);
    if (takes_superclass(parser))
        return form(parser, FORM_HANDLE, NO_PARTS, begin);
    Expr *member = node(parser, EXPR_MEMBER, PARTS(base), begin);
    member->as.member.name = name;
    return member;
}

const Expr *matlab_read_operand(Parser *parser)
{
    const Expr *expr = read_primary(parser);
    for (const Expr *next; scan_descend(parser) && (next = read_suffix(parser, expr));)
        expr = next;
    return expr;
}

static const Expr *unary(Parser *parser, Operator op, const Expr *operand, int begin)
{
    Expr *expr = node(parser, EXPR_UNARY, PARTS(operand), begin);
    expr->as.op = op;
    if (operator_steps(op))
        matlab_read_bind(parser, operand);
    return expr;
}

static const Expr *binary(Parser *parser, const Infix *infix, const Expr *left, const Expr *right)
{
    if (infix->form != FORM_NONE)
        return form(parser, infix->form, PARTS(left, right), left->span.begin);
    Expr *expr = node(parser, EXPR_BINARY, PARTS(left, right), left->span.begin);
    expr->as.op = infix->op;
    return expr;
}

/* In a row, a sign with a blank before it and none after starts the next element. */
static const Infix *next_infix(Parser *parser)
{
    const char *text = scan_next(parser);
    const Infix *infix = infix_at(text);
    if (!infix)
        return NULL;
    char after = text[strlen(infix->text)];
    if (is_apart(parser) && strchr("+-", *text) && after != ' ' && after != '\t' &&
        strncmp(text + 1, "...", 3) != 0)
        return NULL;
    return after == '=' && infix->binding != BIND_COMPARE ? NULL : infix;
}

/* Takes Octave's ++ or -- after an operand. */
static Operator take_step(Parser *parser)
{
    const char *text = scan_next(parser);
    if (is_apart(parser) || (strncmp(text, "++", 2) != 0 && strncmp(text, "--", 2) != 0) ||
        !strchr("\r\n,;)]}%#=<>*/", text[2 + strspn(text + 2, " \t")]))
        return OP_NONE;
    scan_advance(parser, 2);
    return *text == '+' ? OP_POST_INCREMENT : OP_POST_DECREMENT;
}

static Operator take_prefix(Parser *parser)
{
    const char *text = scan_next(parser);
    if (!*text || !strchr("+-~!", *text))
        return OP_NONE;
    bool steps = strchr("+-", *text) && text[1] == *text && scan_name_length(text + 2) > 0;
    scan_advance(parser, 1 + (size_t)steps);
    if (*text == '+')
        return steps ? OP_PRE_INCREMENT : OP_PLUS;
    if (*text == '-')
        return steps ? OP_PRE_DECREMENT : OP_NEGATE;
    return OP_NOT;
}

/* exponent: prefix exponent | primary {suffix}, where a transpose belongs to the whole power */
static const Expr *read_exponent(Parser *parser)
{
    scan_next(parser);
    int begin = parser->at;
    Operator op = scan_descend(parser) ? take_prefix(parser) : OP_NONE;
    if (op != OP_NONE)
        return unary(parser, op, read_exponent(parser), begin);
    const Expr *expr = read_primary(parser), *next = NULL;
    while (scan_descend(parser) && *scan_next(parser) != '\'' &&
           strncmp(scan_next(parser), ".'", 2) != 0 && (next = read_suffix(parser, expr)))
        expr = next;
    return expr;
}

/* unary: prefix unary | primary {suffix | POWER exponent | "++" | "--"} */
static const Expr *read_unary(Parser *parser)
{
    scan_next(parser);
    int begin = parser->at;
    Operator op = scan_descend(parser) ? take_prefix(parser) : OP_NONE;
    if (op != OP_NONE)
        return unary(parser, op, read_unary(parser), begin);
    const Expr *expr = read_primary(parser);
    for (const Expr *next = expr; next && scan_descend(parser); expr = next ? next : expr) {
        const Infix *infix = next_infix(parser);
        if (infix && infix->binding == BIND_POWER) {
            scan_advance(parser, strlen(infix->text));
            next = binary(parser, infix, expr, read_exponent(parser));
        } else {
            op = take_step(parser);
            next = op == OP_NONE ? read_suffix(parser, expr) : unary(parser, op, expr, begin);
        }
    }
    return expr;
}

/* range: sum ":" sum [":" sum], after its first colon */
static const Expr *read_range(Parser *parser, const Expr *first)
{
    const Expr *last = read_binary(parser, BIND_ADD);
    const Expr *step = build_expr(parser->arena, EXPR_ABSENT, &type_unknown, NULL, 0);
    if (scan_take(parser, ":")) {
        step = last;
        last = read_binary(parser, BIND_ADD);
    }
    return node(parser, EXPR_RANGE, PARTS(first, last, step), first->span.begin);
}

static const Expr *read_binary(Parser *parser, Binding weakest)
{
    int depth = parser->depth;
    const Expr *left = read_unary(parser);
    for (parser->depth = depth; scan_descend(parser);) {
        const Infix *infix = next_infix(parser);
        if (weakest <= BIND_RANGE && scan_take(parser, ":")) {
            left = read_range(parser, left);
        } else if (infix && infix->binding >= weakest) {
            scan_advance(parser, strlen(infix->text));
            left = binary(parser, infix, left, read_binary(parser, infix->binding + 1));
        } else {
            break;
        }
    }
    parser->depth = depth;
    return left;
}

void matlab_read_bind(Parser *parser, const Expr *target)
{
    Form kind = form_of(target);
    if (target->kind == EXPR_VARIABLE) {
        Symbol *symbol = matlab_read_symbol(parser, target->as.symbol->name);
        symbol->kind = symbol->kind == SYMBOL_ROUTINE ? SYMBOL_LOCAL : symbol->kind;
    } else if (kind == FORM_MATRIX || kind == FORM_ROW) {
        for (int i = 0; i < target->operands.count; i++)
            matlab_read_bind(parser, target->operands.items[i]);
    } else if (target->kind == EXPR_ELEMENT || target->kind == EXPR_MEMBER ||
               target->kind == EXPR_PAREN || kind == FORM_CONTENT || kind == FORM_FIELD) {
        matlab_read_bind(parser, target->operands.items[0]);
    } else if (kind != FORM_IGNORED) {
        parser->at = parser->error ? parser->at : target->span.begin;
        scan_fail(parser, "this cannot be assigned to");
    }
}

const Expr *matlab_read_assignment(Parser *parser, const Expr *target, Operator op,
                                   const Expr *value)
{
    matlab_read_bind(parser, target);
    Expr *expr = node(parser, EXPR_ASSIGN, PARTS(target, value), target->span.begin);
    expr->as.op = op;
    return expr;
}

/* expression: binary [[INFIX] "=" expression] */
const Expr *matlab_read_expr(Parser *parser)
{
    const Expr *left = read_binary(parser, BIND_OR);
    const char *text = scan_next(parser);
    const Infix *infix = infix_at(text);
    size_t length = infix ? strlen(infix->text) : 0;
    if (text[length] != '=' || !scan_descend(parser))
        return left;
    scan_advance(parser, length + 1);
    const Expr *value = matlab_read_expr(parser);
    parser->depth--;
    if (infix && infix->form != FORM_NONE)
        value = form_build(parser->arena, infix->form, (const Expr *[]){left, value}, 2);
    return matlab_read_assignment(parser, left, infix ? infix->op : OP_NONE, value);
}
