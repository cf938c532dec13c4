/* Types, kinds and the constant expressions that select them. Kinds are numbered as gfortran, flang
 * and Intel's compilers number them: by the bytes of a value, or of one part of a complex one. */
#include "il/constant.h"
#include "lang/fortran/read/derived/derived.h"
#include "lang/fortran/read/reader.h"

#include <string.h>

typedef struct {
    const char *word, *spelling;
    TypeKind kind;
    bool is_double;
} TypeWord;

static const TypeWord words[] = {
    {"integer", "integer", TYPE_INTEGER, false},
    {"real", "real", TYPE_REAL, false},
    {"doubleprecision", "double precision", TYPE_REAL, true},
    {"doublecomplex", "double complex", TYPE_COMPLEX, true},
    {"complex", "complex", TYPE_COMPLEX, false},
    {"logical", "logical", TYPE_BOOLEAN, false},
    {"character", "character", TYPE_TEXT, false},
    {"byte", "byte", TYPE_UNKNOWN, false},
    {"type(", "type", TYPE_RECORD, false},
    {"class(", "class", TYPE_RECORD, false},
};

static const TypeWord *word_at(const char *text)
{
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        if (line_after(text, words[i].word))
            return &words[i];
    return NULL;
}

const char *fortran_skip_type(const char *text)
{
    const TypeWord *word = word_at(text);
    if (!word)
        return NULL;
    text += strlen(word->word) - (word->kind == TYPE_RECORD);
    if (*text != '*')
        return line_skip_group(text);
    return text[1] == '(' ? line_skip_group(text + 1) : line_skip_digits(text + 1);
}

const Type *fortran_plain_type(Reader *reader, TypeKind type, int64_t kind, const char *spelling)
{
    bool is_real = type == TYPE_REAL || type == TYPE_COMPLEX;
    bool is_known = kind == 4 || kind == 8 || (is_real ? kind == 16 : kind == 1 || kind == 2);
    if (!is_known || type == TYPE_UNKNOWN)
        return &fortran_type_unknown_kind;
    Type plain = {
        .kind = type, .size = (int)kind * (type == TYPE_COMPLEX ? 2 : 1), .spelling = spelling};
    return arena_copy(reader->arena, &plain, sizeof plain);
}

static int64_t promoted_kind(const Settings *settings, TypeKind type, int64_t kind)
{
    if (type == TYPE_INTEGER && kind == 4)
        return settings->integer_4;
    if (type != TYPE_REAL && type != TYPE_COMPLEX)
        return kind;
    return kind == 4 ? settings->real_4 : kind == 8 ? settings->real_8 : kind;
}

static void note_spelling(Parser *parser, const char *spelling, const char *kind)
{
    Spelling where = {parser->scope, kind};
    g_hash_table_insert(parser->reader->library->details->spellings, (void *)spelling,
                        arena_copy(parser->reader->arena, &where, sizeof where));
}

const Type *fortran_kind_type(Parser *parser, TypeKind type, const char *kind, int64_t value)
{
    const char *spelling = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(words) && kind && !spelling; i++)
        if (words[i].kind == type && !words[i].is_double) {
            spelling = arena_printf(parser->reader->arena, "%s(%s)", words[i].word, kind);
            note_spelling(parser, spelling, kind);
        }
    return fortran_plain_type(parser->reader, type,
                              promoted_kind(&parser->reader->scanned->settings, type, value),
                              spelling);
}

/* ( [kind =] expression ) */
static const Type *read_kind(Parser *parser, TypeKind type)
{
    const char *end = line_skip_group(parser->at++);
    parser_take(parser, "kind=");
    const char *begin = parser->at;
    const Expr *expr = fortran_read_expr(parser);
    int64_t value = 0;
    if (!expr || parser->at + 1 != end || !fortran_evaluate(expr, &value))
        value = 0;
    const char *kind = parser_written(parser, begin);
    parser->at = end;
    return fortran_kind_type(parser, type, kind, value);
}

/* What a CLASS holds may be of an extension, with more fields. */
const Type *fortran_record_type(Parser *parser, const char *name, bool is_class)
{
    Arena *arena = parser->reader->arena;
    Type record = {.kind = TYPE_RECORD,
                   .spelling = arena_printf(arena, "type(%s)", name),
                   .record = is_class ? NULL : derived_record(parser->scope, name)};
    note_spelling(parser, record.spelling, name);
    return arena_copy(arena, &record, sizeof record);
}

static const Type *read_record(Parser *parser, const char *begin)
{
    const char *name = parser_name(parser);
    bool is_plain = name && *parser->at == ')';
    parser->at = fortran_skip_type(begin);
    return is_plain ? fortran_record_type(parser, name, *begin == 'c') : &type_unknown;
}

/* type: word [ * size | ( kind ) ]. In IMPLICIT, the last parenthesis holds letters. */
const Type *fortran_read_type(Parser *parser, bool is_implicit)
{
    static const Type text = {.kind = TYPE_TEXT};
    Reader *reader = parser->reader;
    const Settings *settings = &reader->scanned->settings;
    const char *begin = parser->at;
    const TypeWord *word = word_at(begin);
    if (!word)
        return NULL;
    parser->at += strlen(word->word);
    if (word->kind == TYPE_RECORD)
        return read_record(parser, begin);
    bool has_kind = *parser->at == '(' && (!is_implicit || *line_skip_group(parser->at) == '(');
    if (word->kind == TYPE_TEXT) {
        parser->at = has_kind || *parser->at == '*' ? fortran_skip_type(begin) : parser->at;
        return &text;
    }
    if (has_kind)
        return read_kind(parser, word->kind);
    int64_t kind = word->is_double                                         ? settings->double_kind
                   : word->kind == TYPE_REAL || word->kind == TYPE_COMPLEX ? settings->real_kind
                                                                           : settings->integer_kind;
    const char *spelling = word->spelling;
    if (*parser->at == '*') {
        const char *digits = parser->at + 1;
        parser->at = fortran_skip_type(begin);
        kind = g_ascii_strtoll(digits, NULL, 10) / (word->kind == TYPE_COMPLEX ? 2 : 1);
        spelling = arena_strndup(reader->arena, begin, (size_t)(parser->at - begin));
    }
    return fortran_plain_type(reader, word->kind, promoted_kind(settings, word->kind, kind),
                              spelling);
}

static int64_t real_kind_for(int64_t digits, int64_t range)
{
    if (digits <= 6 && range <= 37)
        return 4;
    return digits <= 15 && range <= 307 ? 8 : digits <= 18 ? 10 : 16;
}

static bool evaluate_call(const Expr *call, int64_t *value)
{
    const Symbol *callee = expr_variable(call->operands.items[0]);
    const Expr *const *arguments = call->operands.items + 1;
    const int count = call->operands.count - 1;
    if (!callee || callee->purity != PURITY_PURE || count == 0)
        return false;
    const char *name = callee->name;
    const Type *first = fortran_element(arguments[0]->type);
    int64_t a = 0, b = 0;
    if (g_ascii_strcasecmp(name, "kind") == 0) {
        *value = first->kind == TYPE_COMPLEX ? first->size / 2 : first->size;
        return *value != 0;
    }
    if (!fortran_evaluate(arguments[0], &a) || (count > 1 && !fortran_evaluate(arguments[1], &b)))
        return false;
    if (g_ascii_strcasecmp(name, "selected_real_kind") == 0)
        *value = real_kind_for(a, b);
    else if (g_ascii_strcasecmp(name, "selected_int_kind") == 0)
        *value = a <= 2 ? 1 : a <= 4 ? 2 : a <= 9 ? 4 : a <= 18 ? 8 : 16;
    else
        return false;
    return true;
}

bool fortran_evaluate(const Expr *expr, int64_t *value)
{
    return constant_required(expr, evaluate_call, value);
}
