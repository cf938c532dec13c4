/* Expressions as text on one line. */
#include "lang/fortran/print/printer.h"

#include <stdlib.h>
#include <string.h>

const char *spell(const FortranPrinter *printer, const char *format, ...)
{
    g_autoptr(GString) text = g_string_new("");
    va_list arguments;
    va_start(arguments, format);
    for (const char *start = format; *format; format++) {
        if (printer->trace && (format == start || !line_is_name_letter(format[-1])) &&
            *line_skip_name(format) == '(')
            trace_intrinsic(printer, format, (size_t)(line_skip_name(format) - format));
        if (*format != '%')
            g_string_append_c(text,
                              printer->lines.is_upper_case ? g_ascii_toupper(*format) : *format);
        else if (*++format == 's')
            g_string_append(text, va_arg(arguments, const char *));
        else
            g_string_append_printf(text, "%d", va_arg(arguments, int));
    }
    va_end(arguments);
    return arena_strdup(printer->arena, text->str);
}

/* Whether a constant of another scope, as in an imported array's bounds, has its name here too. */
static bool is_visible(const FortranPrinter *printer, const Symbol *symbol)
{
    if (!printer->scope || span_contains(printer->routine->span, symbol->span))
        return true;
    g_autofree char *key = g_ascii_strdown(symbol->name, -1);
    const Entity *entity = scope_find(printer->scope, key, &(bool){false});
    return entity && &entity->symbol == symbol;
}

const char *spell_symbol(FortranPrinter *printer, const Symbol *symbol)
{
    const char *name = g_hash_table_lookup(printer->names, symbol);
    if (!name && symbol->kind == SYMBOL_CONSTANT && symbol->value && !symbol->is_generated &&
        !is_visible(printer, symbol))
        return spell_expr(printer, symbol->value, TIGHT_PRIMARY);
    name = name ? name : symbol->name;
    trace_symbol(printer, symbol, name);
    return name;
}

bool spell_mentions_renamed(const FortranPrinter *printer, const Expr *expr)
{
    for (int i = 0; i < printer->renamed.count; i++)
        if (expr_mentions(expr, printer->renamed.items[i]))
            return true;
    return false;
}

static const char *text_of(FortranPrinter *printer, Span span)
{
    GString *text = arena_string(printer->arena);
    scanned_append_text(printer->details->scanned, span, text);
    return text->str;
}

typedef struct {
    const Expr *read, *now;
    Tightness least;
} Change;

typedef struct {
    FortranPrinter *printer;
    Span span;
    VECTOR(Change) changes; /* of each piece of the text that the tree holds, changed or not */
} Splicing;

/* Whether it is the call that a defined operator stands for, whose text names no routine. */
static bool is_operation(const Expr *call)
{
    return call && call->kind == EXPR_CALL && !call->span.source &&
           !call->operands.items[0]->span.source;
}

static bool find_changes(Splicing *splicing, const Expr *read, const Expr *now, Tightness least)
{
    if (read->is_verbatim && span_contains(splicing->span, read->span)) {
        VECTOR_PUSH(splicing->printer->arena, &splicing->changes, (Change){read, now, least});
        return true;
    }
    if (read->kind == EXPR_PAREN && now->kind != EXPR_PAREN)
        return find_changes(splicing, read->operands.items[0], now, TIGHT_ANY);
    Expr same = *now;
    same.operands = read->operands;
    bool is_enclosed = read->kind == EXPR_ELEMENT ||
                       (read->kind == EXPR_CALL && !is_operation(read)) || read->kind == EXPR_PAREN;
    if (read->kind != now->kind || read->operands.count != now->operands.count ||
        (read->kind != EXPR_MACRO && read != now && !expr_equal(read, &same)) ||
        (read->kind == EXPR_VARIABLE && spell_mentions_renamed(splicing->printer, now)))
        return false;
    for (int i = 0; i < read->operands.count; i++)
        if (!find_changes(splicing, read->operands.items[i], now->operands.items[i],
                          is_enclosed ? TIGHT_ANY : TIGHT_PRIMARY))
            return false;
    return true;
}

static int by_start(const void *a, const void *b)
{
    const Change *one = a, *other = b;
    int order = one->read->span.begin - other->read->span.begin;
    return order ? order : (int)other->least - (int)one->least;
}

static bool is_unchanged(const FortranPrinter *printer, const Change *change)
{
    return change->read == change->now && !spell_mentions_renamed(printer, change->now);
}

const char *spell_spliced(FortranPrinter *printer, Span span, const ExprList *read,
                          const ExprList *now)
{
    Splicing splicing = {printer, span, {0}};
    for (int i = 0; i < read->count; i++)
        if (!find_changes(&splicing, read->items[i], now->items[i], TIGHT_PRIMARY))
            return NULL;
    if (splicing.changes.count)
        qsort(splicing.changes.items, (size_t)splicing.changes.count, sizeof(Change), by_start);
    GString *text = arena_string(printer->arena);
    const Change *last = NULL;
    for (int i = 0; i < splicing.changes.count; i++) {
        const Change *change = &splicing.changes.items[i];
        if (last && change->read->span.begin < last->read->span.end) {
            /* A macro's argument may stand several times, and must have changed alike. */
            if (!expr_equal(change->now, last->now) &&
                !(is_unchanged(printer, change) && is_unchanged(printer, last)))
                return NULL;
            continue;
        }
        last = change;
        if (is_unchanged(printer, change)) {
            trace_copied(printer, change->now);
            continue;
        }
        g_string_append(
            text, text_of(printer, (Span){span.source, span.begin, change->read->span.begin}));
        g_string_append(text, spell_expr(printer, change->now, change->least));
        span.begin = change->read->span.end;
    }
    return g_string_append(text, text_of(printer, span))->str;
}

static bool is_own_text(const FortranPrinter *printer, Span span)
{
    return printer->routine ? span_contains(printer->routine->span, span)
                            : span.source == printer->unit->source;
}

static bool is_logical(const Expr *expr)
{
    return (expr->type->kind == TYPE_ARRAY ? expr->type->element : expr->type)->kind ==
           TYPE_BOOLEAN;
}

typedef struct {
    const char *free, *fixed;
    Tightness tightness;
} Sign;

/* All zeroes for an operator that Fortran has as a function. */
static Sign sign_of(const Expr *expr)
{
    static const Sign signs[] = {
        [OP_ADD] = {" + ", " + ", TIGHT_SUM},
        [OP_SUBTRACT] = {" - ", " - ", TIGHT_SUM},
        [OP_MULTIPLY] = {"*", "*", TIGHT_PRODUCT},
        [OP_DIVIDE] = {"/", "/", TIGHT_PRODUCT},
        [OP_POWER] = {"**", "**", TIGHT_POWER},
        [OP_LESS] = {" < ", " .lt. ", TIGHT_COMPARE},
        [OP_LESS_EQUAL] = {" <= ", " .le. ", TIGHT_COMPARE},
        [OP_GREATER] = {" > ", " .gt. ", TIGHT_COMPARE},
        [OP_GREATER_EQUAL] = {" >= ", " .ge. ", TIGHT_COMPARE},
        [OP_EQUAL] = {" == ", " .eq. ", TIGHT_COMPARE},
        [OP_NOT_EQUAL] = {" /= ", " .ne. ", TIGHT_COMPARE},
        [OP_AND] = {" .and. ", " .and. ", TIGHT_AND},
        [OP_OR] = {" .or. ", " .or. ", TIGHT_OR},
        [OP_NEGATE] = {"-", "-", TIGHT_SUM},
        [OP_PLUS] = {"+", "+", TIGHT_SUM},
        [OP_NOT] = {".not. ", ".not. ", TIGHT_NOT},
        [OP_POST_DECREMENT] = {0},
    };
    Operator op = expr->as.op;
    if (!is_logical(expr->operands.items[0]))
        return signs[op];
    if (op == OP_EQUAL)
        return (Sign){" .eqv. ", " .eqv. ", TIGHT_ANY};
    if (op == OP_NOT_EQUAL || op == OP_BIT_XOR)
        return (Sign){" .neqv. ", " .neqv. ", TIGHT_ANY};
    return signs[op == OP_BIT_AND ? OP_AND : op == OP_BIT_OR ? OP_OR : op];
}

static Tightness tightness_of(const Expr *expr)
{
    if (expr->kind == EXPR_UNARY || expr->kind == EXPR_BINARY)
        return sign_of(expr).free ? sign_of(expr).tightness : TIGHT_PRIMARY;
    if (expr->kind == EXPR_MACRO)
        return is_operation(expr->as.macro.as_read) ? TIGHT_ANY
                                                    : tightness_of(expr->operands.items[0]);
    if (expr->kind == EXPR_OPAQUE)
        return g_str_equal(expr->as.opaque.form, "a concatenation") ? TIGHT_CONCATENATE
               : line_after(expr->as.opaque.form, "an operator")    ? TIGHT_ANY
                                                                    : TIGHT_PRIMARY;
    bool is_signed = expr->kind == EXPR_INTEGER
                         ? expr->as.integer < 0
                         : expr->kind == EXPR_LITERAL && strchr("+-", *expr->as.text);
    return is_signed ? TIGHT_SUM : TIGHT_PRIMARY;
}

static const char *spell_operator(FortranPrinter *printer, const Expr *expr, bool is_compact)
{
    const Expr *const *operands = expr->operands.items;
    Sign sign = sign_of(expr);
    if (!sign.free)
        return spell_function(printer, expr);
    const char *text = printer->details->scanned->settings.is_fixed ? sign.fixed : sign.free;
    if (printer->lines.is_upper_case)
        text = arena_defer(printer->arena, g_ascii_strup(text, -1), g_free);
    if (expr->kind == EXPR_UNARY)
        return spell(printer, "%s%s", text, spell_expr(printer, operands[0], sign.tightness + 1));
    if (is_compact && sign.tightness == TIGHT_SUM)
        text = expr->as.op == OP_ADD ? "+" : "-";
    bool binds_left = sign.tightness != TIGHT_POWER && sign.tightness != TIGHT_COMPARE;
    bool chains = !operands[0]->is_verbatim && operands[0]->kind == EXPR_BINARY && binds_left &&
                  tightness_of(operands[0]) == sign.tightness;
    return spell(
        printer, "%s%s%s",
        chains ? spell_operator(printer, operands[0], is_compact)
               : spell_expr(printer, operands[0], sign.tightness + !binds_left),
        text, spell_expr(printer, operands[1], sign.tightness + (sign.tightness != TIGHT_POWER)));
}

const char *spell_list(FortranPrinter *printer, const Expr *const *items, int count)
{
    GString *text = arena_string(printer->arena);
    for (int i = 0; i < count; i++)
        g_string_append_printf(text, "%s%s", i ? ", " : "",
                               spell_expr(printer, items[i], TIGHT_ANY));
    return text->str;
}

static const char *spell_subscript(FortranPrinter *printer, const Expr *expr)
{
    bool is_sum = expr->kind == EXPR_BINARY && !expr->is_verbatim;
    return is_sum ? spell_operator(printer, expr, true) : spell_expr(printer, expr, TIGHT_ANY);
}

static const char *spell_element(FortranPrinter *printer, const Expr *expr)
{
    GString *text = g_string_append(arena_string(printer->arena),
                                    spell_expr(printer, expr->operands.items[0], TIGHT_ANY));
    for (int i = 1; i < expr->operands.count; i++)
        g_string_append_printf(text, "%c%s", i > 1 ? ',' : '(',
                               spell_subscript(printer, expr->operands.items[i]));
    return g_string_append_c(text, ')')->str;
}

static const char *spell_range(FortranPrinter *printer, const Expr *const *parts)
{
    return spell(printer, "%s:%s%s%s", spell_subscript(printer, parts[0]),
                 spell_subscript(printer, parts[1]), parts[2]->kind == EXPR_ABSENT ? "" : ":",
                 spell_subscript(printer, parts[2]));
}

static const char *spell_macro(FortranPrinter *printer, const Expr *expr)
{
    const Expr *read = expr->as.macro.as_read;
    const Source *name = expr->span.source;
    if (read == expr->operands.items[0] && name && !*name->path &&
        g_hash_table_contains(printer->details->scanned->growth, name->text))
        return name->text;
    const char *text =
        read && is_own_text(printer, expr->span)
            ? spell_spliced(printer, expr->span, &(ExprList){&read, 1, 0}, &expr->operands)
            : NULL;
    return text ? text : spell_expr(printer, expr->operands.items[0], TIGHT_ANY);
}

static const char *spell_opaque(FortranPrinter *printer, const Expr *expr)
{
    const Expr *read = expr->as.opaque.as_read ? expr->as.opaque.as_read : expr;
    const char *text = spell_spliced(printer, read->span, &read->operands, &expr->operands);
    ASSERT(text);
    return text;
}

static const char *spell_node(FortranPrinter *printer, const Expr *expr)
{
    const Expr *const *operands = expr->operands.items;
    switch (expr->kind) {
    case EXPR_INTEGER:
        return spell_integer(printer, expr);
    case EXPR_LITERAL:
        return expr->as.text;
    case EXPR_VARIABLE:
        return spell_symbol(printer, expr->as.symbol);
    case EXPR_ELEMENT:
        return spell_element(printer, expr);
    case EXPR_MEMBER:
        return arena_printf(printer->arena, "%s%%%s", spell_expr(printer, operands[0], TIGHT_ANY),
                            expr->as.member.name);
    case EXPR_UNARY:
    case EXPR_BINARY:
        return spell_operator(printer, expr, false);
    case EXPR_CONDITIONAL:
        return spell_conditional(printer, expr);
    case EXPR_CALL:
        return spell(printer, "%s(%s)", spell_expr(printer, operands[0], TIGHT_ANY),
                     spell_list(printer, operands + 1, expr->operands.count - 1));
    case EXPR_INTRINSIC:
        return spell_intrinsic(printer, expr);
    case EXPR_CONVERT:
        return spell_conversion(printer, expr->type, operands[0]);
    case EXPR_PAREN:
        return spell(printer, "(%s)", spell_expr(printer, operands[0], TIGHT_ANY));
    case EXPR_RANGE:
        return spell_range(printer, operands);
    case EXPR_ABSENT:
        return "";
    case EXPR_MACRO:
        return spell_macro(printer, expr);
    case EXPR_OPAQUE:
        return spell_opaque(printer, expr);
    case EXPR_ASSIGN:
        break;
    }
    UNREACHABLE();
}

const char *spell_expr(FortranPrinter *printer, const Expr *expr, Tightness least)
{
    bool is_copied = expr->is_verbatim && is_own_text(printer, expr->span) &&
                     !spell_mentions_renamed(printer, expr);
    if (is_copied)
        trace_copied(printer, expr);
    const char *text = is_copied ? text_of(printer, expr->span) : spell_node(printer, expr);
    return tightness_of(expr) < least ? spell(printer, "(%s)", text) : text;
}
