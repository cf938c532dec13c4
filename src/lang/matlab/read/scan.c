/* MATLAB's characters: blanks, comments, names, numbers and strings. */
#include "lang/matlab/read/parser.h"

#include <string.h>

enum { DEEPEST_NESTING = 1000 };

void scan_fail(Parser *parser, const char *format, ...)
{
    if (!parser->error) {
        va_list arguments;
        va_start(arguments, format);
        parser->error = arena_vprintf(parser->arena, format, arguments);
        va_end(arguments);
        parser->error_at = parser->at;
    }
    parser->at = parser->end = parser->unit->source->size;
}

bool scan_descend(Parser *parser)
{
    if (++parser->depth > DEEPEST_NESTING)
        scan_fail(parser, "this is nested more than %d deep", DEEPEST_NESTING);
    return !parser->error;
}

Span scan_span(const Parser *parser, int begin)
{
    return (Span){parser->unit->source, begin, MAX(begin, parser->end)};
}

static int line_end(const Parser *parser, int at)
{
    return at + (int)strcspn(parser->text + at, "\r\n");
}

static int next_line(const Parser *parser, int at)
{
    at = line_end(parser, at);
    at += parser->text[at] == '\r';
    return at + (parser->text[at] == '\n');
}

static int after_blanks(const Parser *parser, int at)
{
    return at + (int)strspn(parser->text + at, " \t\f\v");
}

static bool is_comment(char c)
{
    return c == '%' || c == '#';
}

static bool starts_line(const Parser *parser, int at)
{
    while (at > 0 && (parser->text[at - 1] == ' ' || parser->text[at - 1] == '\t'))
        at--;
    return at == 0 || strchr("\r\n", parser->text[at - 1]) || at == source_mark_size(parser->text);
}

/* Whether the line holds nothing from here on but %{, or %}. */
static bool is_fence(const Parser *parser, int at, char brace)
{
    return is_comment(parser->text[at]) && parser->text[at + 1] == brace &&
           after_blanks(parser, at + 2) == line_end(parser, at);
}

static void skip_comment(Parser *parser)
{
    int begin = parser->at, at = begin;
    int open = is_fence(parser, at, '{') && starts_line(parser, at);
    while (open > 0 && parser->text[at]) {
        at = after_blanks(parser, next_line(parser, at));
        open += is_fence(parser, at, '{') - is_fence(parser, at, '}');
    }
    parser->at = line_end(parser, at);
    parser->file->is_octave |= parser->text[begin] == '#';
    SpanList *comments = &parser->unit->comments;
    if (comments->count == 0 || comments->items[comments->count - 1].begin < begin)
        VECTOR_PUSH(parser->arena, comments, (Span){parser->unit->source, begin, parser->at});
}

static bool is_continuation(const Parser *parser, int at)
{
    const char *text = parser->text + at;
    return strncmp(text, "...", 3) == 0 ||
           (*text == '\\' && after_blanks(parser, at + 1) == line_end(parser, at));
}

/* Lines of nothing but a comment do not end a continued statement. */
static void skip_continuation(Parser *parser)
{
    parser->at = after_blanks(parser, next_line(parser, parser->at));
    while (is_comment(parser->text[parser->at])) {
        skip_comment(parser);
        parser->at = after_blanks(parser, next_line(parser, parser->at));
    }
}

const char *scan_next(Parser *parser)
{
    for (;;) {
        parser->at = after_blanks(parser, parser->at);
        char c = parser->text[parser->at];
        if (is_continuation(parser, parser->at))
            skip_continuation(parser);
        else if (is_comment(c))
            skip_comment(parser);
        else if (parser->in_parens && (c == '\r' || c == '\n'))
            parser->at++;
        else
            return parser->text + parser->at;
    }
}

const char *scan_separators(Parser *parser)
{
    while (*scan_next(parser) && strchr("\r\n,;", parser->text[parser->at]))
        parser->at++;
    return parser->text + parser->at;
}

void scan_advance(Parser *parser, size_t length)
{
    parser->end = parser->at += (int)length;
}

bool scan_take(Parser *parser, const char *symbol)
{
    bool is_there = strncmp(scan_next(parser), symbol, strlen(symbol)) == 0;
    if (is_there)
        scan_advance(parser, strlen(symbol));
    return is_there;
}

void scan_expect(Parser *parser, const char *symbol)
{
    if (!scan_take(parser, symbol))
        scan_fail(parser, "expected '%s'", symbol);
}

size_t scan_name_length(const char *text)
{
    size_t length = 0;
    while (g_ascii_isalpha(text[length]) || text[length] == '_' ||
           (length > 0 && g_ascii_isdigit(text[length])))
        length++;
    return length;
}

static bool starts_with_word(const char *text, const char *word)
{
    return strncmp(text, word, strlen(word)) == 0 && scan_name_length(text) == strlen(word);
}

bool scan_is_word(Parser *parser, const char *word)
{
    return starts_with_word(scan_next(parser), word);
}

bool scan_take_word(Parser *parser, const char *word)
{
    return scan_is_word(parser, word) && scan_take(parser, word);
}

/* `do` and `until` are left out, since MATLAB programs may use them as names. */
bool scan_is_keyword(const char *text)
{
    static const char *const keywords[] = {
        "break",     "case",        "catch",      "classdef",       "continue",
        "else",      "elseif",      "end",        "end_try_catch",  "end_unwind_protect",
        "endfor",    "endfunction", "endif",      "endparfor",      "endspmd",
        "endswitch", "endwhile",    "for",        "function",       "global",
        "if",        "otherwise",   "parfor",     "persistent",     "return",
        "spmd",      "switch",      "try",        "unwind_protect", "unwind_protect_cleanup",
        "while",     "endmethods",  "endclassdef"};
    for (size_t i = 0; i < G_N_ELEMENTS(keywords); i++)
        if (*text == *keywords[i] && starts_with_word(text, keywords[i]))
            return true;
    return false;
}

const char *scan_name(Parser *parser)
{
    const char *text = scan_next(parser);
    size_t length = scan_name_length(text);
    if (length == 0)
        scan_fail(parser, "expected a name");
    scan_advance(parser, length);
    char *name = arena_strndup(parser->arena, text, length);
    g_hash_table_add(parser->unit->names, name);
    return name;
}

/* In 1./x and 1.' the dot belongs to the operator. */
void scan_number(Parser *parser)
{
    static const char digits[] = "0123456789_";
    const char *start = parser->text + parser->at, *at = start;
    if (at[0] == '0' && at[1] && strchr("xXbB", at[1]) && g_ascii_isxdigit(at[2])) {
        scan_advance(parser, 1 + scan_name_length(at + 1));
        return;
    }
    at += strspn(at, digits);
    if (*at == '.' && !(at[1] && strchr("*/\\^'", at[1])) && strncmp(at, "...", 3) != 0)
        at += 1 + strspn(at + 1, digits);
    if (*at && strchr("eEdD", *at)) {
        const char *exponent = at + 1 + (at[1] == '+' || at[1] == '-');
        at = g_ascii_isdigit(*exponent) ? exponent + strspn(exponent, digits) : at;
    }
    at += *at && strchr("ijIJ", *at) && scan_name_length(at) == 1;
    scan_advance(parser, (size_t)(at - start));
}

/* The place after the string that starts here, or -1. */
static int string_end(const Parser *parser, int at, bool has_escapes)
{
    const char *text = parser->text;
    char quote = text[at++];
    while (text[at] && !strchr("\r\n", text[at])) {
        if (text[at] == quote && text[at + 1] != quote)
            return at + 1;
        bool is_escape = has_escapes && text[at] == '\\' && text[at + 1];
        if (is_escape && strchr("\r\n", text[at + 1]))
            at = next_line(parser, at);
        else
            at += is_escape || text[at] == quote ? 2 : 1;
    }
    return -1;
}

/* A backslash escapes a quote in Octave but not in MATLAB, whose "C:\" has no end otherwise. */
void scan_string(Parser *parser)
{
    int end = string_end(parser, parser->at, parser->text[parser->at] == '"');
    if (end < 0)
        end = string_end(parser, parser->at, false);
    if (end < 0)
        scan_fail(parser, "this string has no closing quote");
    else
        scan_advance(parser, (size_t)(end - parser->at));
}

void scan_words(Parser *parser)
{
    int open = 0;
    for (char c; (c = *scan_next(parser)) && (open > 0 || !strchr("\r\n,;", c));) {
        bool follows = c == '\'' && parser->at > 0 && parser->at == parser->end;
        bool is_transpose =
            follows && (open > 0 ? !strchr("([{,;=", parser->text[parser->at - 1])
                                 : strchr(")]}", parser->text[parser->at - 1]) != NULL);
        if ((c == '\'' && !is_transpose) || c == '"') {
            scan_string(parser);
            continue;
        }
        open += strchr("([{", c) ? 1 : 0;
        open -= strchr(")]}", c) ? 1 : 0;
        if (scan_name_length(parser->text + parser->at) > 0)
            scan_name(parser);
        else
            scan_advance(parser, 1);
    }
}
