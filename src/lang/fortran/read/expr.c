/* Operators and literals. */
#include "lang/fortran/read/derived/derived.h"
#include "lang/fortran/read/reader.h"

#include <string.h>

enum { DEEPEST_EXPRESSION = 200 };

/* The order is relied on: each binds more tightly than the last. */
typedef enum {
    LEVEL_DEFINED,
    LEVEL_EQUIVALENCE,
    LEVEL_OR,
    LEVEL_AND,
    LEVEL_NOT,
    LEVEL_COMPARE,
    LEVEL_CONCATENATE,
    LEVEL_SUM,
    LEVEL_PRODUCT,
    LEVEL_POWER,
} Level;

typedef struct {
    const char *text;
    Level level;
    Operator op;
} Infix;

static const Infix infixes[] = {
    {"**", LEVEL_POWER, OP_POWER},
    {"*", LEVEL_PRODUCT, OP_MULTIPLY},
    {"//", LEVEL_CONCATENATE, OP_NONE},
    {"/=", LEVEL_COMPARE, OP_NOT_EQUAL},
    {"/", LEVEL_PRODUCT, OP_DIVIDE},
    {"+", LEVEL_SUM, OP_ADD},
    {"-", LEVEL_SUM, OP_SUBTRACT},
    {"==", LEVEL_COMPARE, OP_EQUAL},
    {"<=", LEVEL_COMPARE, OP_LESS_EQUAL},
    {">=", LEVEL_COMPARE, OP_GREATER_EQUAL},
    {"<", LEVEL_COMPARE, OP_LESS},
    {">", LEVEL_COMPARE, OP_GREATER},
    {".eq.", LEVEL_COMPARE, OP_EQUAL},
    {".ne.", LEVEL_COMPARE, OP_NOT_EQUAL},
    {".le.", LEVEL_COMPARE, OP_LESS_EQUAL},
    {".ge.", LEVEL_COMPARE, OP_GREATER_EQUAL},
    {".lt.", LEVEL_COMPARE, OP_LESS},
    {".gt.", LEVEL_COMPARE, OP_GREATER},
    {".and.", LEVEL_AND, OP_AND},
    {".or.", LEVEL_OR, OP_OR},
    {".eqv.", LEVEL_EQUIVALENCE, OP_EQUAL},
    {".neqv.", LEVEL_EQUIVALENCE, OP_NOT_EQUAL},
    {".xor.", LEVEL_EQUIVALENCE, OP_NOT_EQUAL},
};

static const Type type_text = {.kind = TYPE_TEXT};

const Type fortran_type_unknown_kind = {.kind = TYPE_UNKNOWN, .spelling = ""};

const Type *fortran_element(const Type *type)
{
    return type->kind == TYPE_ARRAY ? type->element : type;
}

bool fortran_is_intrinsic_type(const Type *type)
{
    type = fortran_element(type);
    return type->kind == TYPE_UNKNOWN ? type->spelling != NULL : type->kind != TYPE_RECORD;
}

const Type *fortran_shaped(Arena *arena, const Type *element, int rank)
{
    return rank ? type_array(arena, element, ARENA_ARRAY(arena, Dimension, rank), rank) : element;
}

const Type *fortran_common_type(Reader *reader, const Type *a, const Type *b)
{
    if (!type_is_arithmetic(a) || !type_is_arithmetic(b))
        return &fortran_type_unknown_kind;
    if (a->kind == b->kind)
        return a->size >= b->size ? a : b;
    const Type *wider = a->kind > b->kind ? a : b, *other = wider == a ? b : a;
    if (other->kind == TYPE_REAL && other->size > wider->size / 2)
        return fortran_plain_type(reader, TYPE_COMPLEX, other->size, NULL);
    return wider;
}

const Expr *fortran_opaque(Parser *parser, const char *begin, const char *form, const Type *type,
                           ExprList parts, bool is_pure)
{
    Expr *expr = build_expr(parser->reader->arena, EXPR_OPAQUE, type, parts.items, parts.count);
    expr->as.opaque.form = form;
    expr->as.opaque.is_pure = is_pure;
    for (int i = 0; i < parts.count && !is_pure; i++)
        fortran_note_written(parts.items[i]);
    return parser_finish(parser, expr, begin);
}

typedef enum { CLASS_NUMBER = 1, CLASS_LOGICAL = 2, CLASS_TEXT = 4, CLASS_ANY = 7 } TypeClass;

static unsigned classes_of(const Type *type)
{
    const TypeKind kind = fortran_element(type)->kind;
    return kind == TYPE_UNKNOWN   ? CLASS_ANY
           : kind == TYPE_BOOLEAN ? CLASS_LOGICAL
           : kind == TYPE_TEXT    ? CLASS_TEXT
                                  : CLASS_NUMBER;
}

/* Whether both are of one of the classes. An interface can give a meaning to any other pair, so a
 * value of which little is known passes only where there is no such interface. */
static bool are_alike(const Parser *parser, unsigned classes, const Type *a, const Type *b)
{
    const bool is_vague = classes_of(a) == CLASS_ANY || classes_of(b) == CLASS_ANY;
    if (is_vague &&
        (parser->reader->library->has_overloads || scope_has_unseen_names(parser->scope)))
        return false;
    return (classes & classes_of(a) & classes_of(b)) &&
           (!a->rank || !b->rank || a->rank == b->rank);
}

bool fortran_is_own_assignment(const Parser *parser, const Type *target, const Type *value)
{
    if (derived_is_copy(parser, target, value))
        return true;
    return fortran_is_intrinsic_type(target) && fortran_element(value)->kind != TYPE_RECORD &&
           (target->rank || !value->rank || target->kind == TYPE_UNKNOWN) &&
           are_alike(parser, CLASS_ANY, target, value);
}

static bool is_own_operation(const Parser *parser, Level level, Operator op, const Type *a,
                             const Type *b)
{
    const unsigned classes = level <= LEVEL_NOT           ? CLASS_LOGICAL
                             : level == LEVEL_COMPARE     ? CLASS_NUMBER | CLASS_TEXT
                             : level == LEVEL_CONCATENATE ? CLASS_TEXT
                                                          : CLASS_NUMBER;
    const bool orders = level == LEVEL_COMPARE && op != OP_EQUAL && op != OP_NOT_EQUAL;
    if (orders &&
        (fortran_element(a)->kind == TYPE_COMPLEX || fortran_element(b)->kind == TYPE_COMPLEX))
        return false;
    return fortran_is_intrinsic_type(a) && fortran_is_intrinsic_type(b) &&
           are_alike(parser, classes, a, b);
}

static const Expr *operate(Parser *parser, const char *begin, Level level, Operator op,
                           const Expr *left, const Expr *right)
{
    Reader *reader = parser->reader;
    if (!left || !right)
        return NULL;
    ExprList operands = {(const Expr *[]){left, right}, op >= OP_NEGATE ? 1 : 2, 0};
    const Type *a = left->type, *b = right->type;
    bool is_logical = op == OP_AND || op == OP_OR || op == OP_NOT;
    Expr *call = a->record || b->record ? derived_operation(parser, op, &operands) : NULL;
    if (call)
        return parser_finish(parser, call, begin);
    if (!is_own_operation(parser, level, op, a, b))
        return fortran_opaque(parser, begin, "an operator that may call a routine", &type_unknown,
                              operands, false);
    const Type *element = op == OP_NONE ? &type_text
                          : operator_compares(op) || is_logical
                              ? reader->logical
                              : fortran_common_type(reader, fortran_element(a), fortran_element(b));
    const Type *type = fortran_shaped(reader->arena, element, MAX(a->rank, b->rank));
    if (op == OP_NONE)
        return fortran_opaque(parser, begin, "a concatenation", type, operands, true);
    Expr *expr = build_expr(reader->arena, op >= OP_NEGATE ? EXPR_UNARY : EXPR_BINARY, type,
                            operands.items, operands.count);
    expr->as.op = op;
    return parser_finish(parser, expr, begin);
}

static const Expr *literal(Parser *parser, const char *begin, const Type *type)
{
    Expr *expr = build_expr(parser->reader->arena, EXPR_LITERAL, type, NULL, 0);
    expr->as.text = parser_written(parser, begin);
    return parser_finish(parser, expr, begin);
}

/* kind: [ _ digits | _ name ] */
static const Type *read_kind_suffix(Parser *parser, const Type *type)
{
    if (!parser_take(parser, "_"))
        return type;
    const char *begin = parser->at;
    int64_t value = g_ascii_strtoll(begin, NULL, 10);
    parser->at = g_ascii_isdigit(*begin) ? line_skip_digits(begin) : line_skip_name(begin);
    if (g_ascii_isalpha(*begin)) {
        const Expr *constant = parser_resolve(parser, begin)->symbol.value;
        if (!constant || !fortran_evaluate(constant, &value))
            value = 0;
    }
    return fortran_kind_type(parser, type->kind, parser_written(parser, begin), value);
}

static bool is_dotted_word(const char *text)
{
    const char *end = text + 1;
    while (g_ascii_isalpha(*end))
        end++;
    return *text == '.' && end > text + 1 && *end == '.';
}

/* number: digits [ . digits ] [ (e | d | q) [sign] digits ] kind */
static const Expr *read_number(Parser *parser)
{
    Reader *reader = parser->reader;
    const char *begin = parser->at, *at = line_skip_digits(begin);
    const Type *type = reader->integer;
    if (*at == '.' && !is_dotted_word(at)) {
        type = reader->real;
        at = line_skip_digits(at + 1);
    }
    if (*at == 'e' || *at == 'd' || *at == 'q') {
        const char *digits = at + 1 + (at[1] == '+' || at[1] == '-');
        if (!g_ascii_isdigit(*digits))
            return NULL;
        type = *at == 'e'   ? reader->real
               : *at == 'd' ? reader->double_precision
                            : fortran_plain_type(reader, TYPE_REAL, 16, NULL);
        at = line_skip_digits(digits);
    }
    parser->at = at;
    type = read_kind_suffix(parser, type);
    if (type->kind != TYPE_INTEGER || at - begin > 18)
        return literal(parser, begin, type);
    Expr *expr = build_integer(reader->arena, g_ascii_strtoll(begin, NULL, 10));
    expr->type = type;
    return parser_finish(parser, expr, begin);
}

static const Expr *read_constructor(Parser *parser)
{
    const char *begin = parser->at, *end = line_skip_group(begin);
    ExprList parts = {0};
    bool is_pure = parser_mentions(parser, end, &parts);
    /* The index of an implied DO is no operand that could be replaced. */
    g_autofree char *text = g_strndup(begin, (gsize)(end - begin));
    is_pure &= !g_regex_match_simple(",\\w+=[^=]", text, G_REGEX_RAW, 0);
    for (int i = 0; i < parts.count; i++)
        is_pure &= fortran_is_intrinsic_type(parts.items[i]->type);
    const Type *type = fortran_shaped(parser->reader->arena,
                                      is_pure ? &fortran_type_unknown_kind : &type_unknown, 1);
    return fortran_opaque(parser, begin, "an array constructor", type, parts, is_pure);
}

/* ( expression ) | ( real , imaginary ) */
static const Expr *read_parenthesized(Parser *parser)
{
    Reader *reader = parser->reader;
    const char *begin = parser->at++;
    const Expr *inner = fortran_read_expr(parser);
    if (inner && parser_take(parser, ",")) {
        const Expr *second = fortran_read_expr(parser);
        if (!second || !parser_take(parser, ")"))
            return NULL;
        const Type *part = fortran_common_type(reader, inner->type, second->type);
        int size = (part->kind == TYPE_INTEGER ? reader->real : part)->size;
        const Type *type = fortran_plain_type(reader, TYPE_COMPLEX, size, NULL);
        ExprList parts = {(const Expr *[]){inner, second}, 2, 0};
        return expr_variable(inner) || expr_variable(second)
                   ? fortran_opaque(parser, begin, "a complex constant", type, parts, true)
                   : literal(parser, begin, type);
    }
    if (!inner || !parser_take(parser, ")"))
        return NULL;
    return parser_finish(parser, build_expr(reader->arena, EXPR_PAREN, inner->type, &inner, 1),
                         begin);
}

static const Expr *read_primary(Parser *parser)
{
    const char *begin = parser->at;
    if (g_ascii_isdigit(*begin) || (*begin == '.' && g_ascii_isdigit(begin[1])))
        return read_number(parser);
    if (*begin == '"' || (*begin && strchr("bozx", *begin) && begin[1] == '"')) {
        parser->at += 1 + strspn(begin + 1, "\"");
        return literal(parser, begin, *begin == '"' ? &type_text : &fortran_type_unknown_kind);
    }
    if (parser_take(parser, ".true.") || parser_take(parser, ".false.")) {
        Expr *expr = build_boolean(parser->reader->arena, begin[1] == 't');
        expr->type = read_kind_suffix(parser, parser->reader->logical);
        return parser_finish(parser, expr, begin);
    }
    if (*begin == '[' || line_after(begin, "(/"))
        return read_constructor(parser);
    if (*begin == '(')
        return read_parenthesized(parser);
    if (g_ascii_isalpha(*begin))
        return fortran_read_reference(parser, false);
    return NULL;
}

static const Infix *infix_at(const char *text)
{
    for (size_t i = 0; i < G_N_ELEMENTS(infixes); i++)
        if (*text == infixes[i].text[0] && line_after(text, infixes[i].text))
            return &infixes[i];
    return NULL;
}

static const Expr *read_level(Parser *parser, Level least);

/* Compilers also take a sign after an operator, and then it binds as tightly as it must. */
static const Expr *read_prefixed(Parser *parser, Level least)
{
    const char *begin = parser->at;
    Operator op = parser_take(parser, "-")       ? OP_NEGATE
                  : parser_take(parser, "+")     ? OP_PLUS
                  : parser_take(parser, ".not.") ? OP_NOT
                                                 : OP_NONE;
    if (op == OP_NONE)
        return read_primary(parser);
    const Expr *operand = read_level(parser, op == OP_NOT ? LEVEL_NOT : MAX(least, LEVEL_PRODUCT));
    return operate(parser, begin, op == OP_NOT ? LEVEL_NOT : LEVEL_SUM, op, operand, operand);
}

static const Expr *read_level(Parser *parser, Level least)
{
    const char *begin = parser->at;
    if (parser->depth > DEEPEST_EXPRESSION || parser->line->length > LONGEST_PARSED)
        return NULL;
    parser->depth++;
    const Expr *left = read_prefixed(parser, least);
    for (const Infix *infix = NULL;
         left && (infix = infix_at(parser->at)) && infix->level >= least;) {
        parser->at += strlen(infix->text);
        if (!*parser->at || strchr(")*/,=", *parser->at))
            parser->malformed = parser->at;
        const Expr *right = read_level(parser, MIN(infix->level + 1, LEVEL_POWER));
        left = operate(parser, begin, infix->level, infix->op, left, right);
    }
    parser->depth--;
    return left;
}

const Expr *fortran_read_expr(Parser *parser)
{
    return read_level(parser, LEVEL_DEFINED);
}

/* subscript: expression | [first] : [last] [ : step ] */
const Expr *fortran_read_subscript(Parser *parser)
{
    Arena *arena = parser->reader->arena;
    const char *begin = parser->at;
    const Expr *parts[3] = {0};
    for (int i = 0; i < 3; i++) {
        bool is_there = (i == 0 || parser_take(parser, ":")) && !strchr(":,)", *parser->at);
        if (is_there && !(parts[i] = fortran_read_expr(parser)))
            return NULL;
        if (i == 0 && *parser->at != ':')
            return parts[0];
        if (!is_there)
            parts[i] = build_expr(arena, EXPR_ABSENT, &type_void, NULL, 0);
    }
    const Type *type = fortran_shaped(arena, parser->reader->integer, 1);
    return parser_finish(parser, build_expr(arena, EXPR_RANGE, type, parts, 3), begin);
}
