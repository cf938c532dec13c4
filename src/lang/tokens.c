/* A scanner for all of whet's languages. */
#include "lang/tokens.h"

#include "base/wordlist.h"

#include <string.h>

enum { MARK_COLUMN = 5 /* of a fixed-form continuation line, from 0 */ };

typedef struct {
    Arena *arena;
    Tokens tokens;
    const char *text;
    int at, depth, brackets;
    bool is_directive, continues;
    VECTOR(int) depths; /* at each open #if */
} Scanner;

static bool matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_RAW | G_REGEX_MULTILINE, 0);
}

static Syntax syntax_of(const Source *source)
{
    if (g_str_has_suffix(source->path, ".m"))
        return SYNTAX_MATLAB;
    if (matches("\\.[fF]([019][0358]|inc)$", source->path))
        return SYNTAX_FREE_FORM;
    if (!matches("(?i)\\.(f|for|ftn|fpp|f77|fi|fh)$", source->path) &&
        (!matches("\\.(h|inc|cmn|blk)$", source->path) ||
         !matches("(?i)^[ \\t]+(parameter|common|integer|implicit|double precision)\\b[^;\\n]*$|"
                  "^(integer|real|logical)\\b.*::",
                  source->text)))
        return SYNTAX_C;
    return matches("^( {1,4}[A-Za-z]|[abe-zABE-Z][a-zA-Z]{2})", source->text) ? SYNTAX_FREE_FORM
                                                                              : SYNTAX_FIXED_FORM;
}

bool tokens_are_fortran(const Tokens *tokens)
{
    return tokens->syntax == SYNTAX_FREE_FORM || tokens->syntax == SYNTAX_FIXED_FORM;
}

static bool is_name_letter(char letter)
{
    return g_ascii_isalnum(letter) || letter == '_' || letter == '$' || (letter & 0x80);
}

static const Token *last_token(const Scanner *scanner)
{
    const Tokens *tokens = &scanner->tokens;
    return tokens->list.count ? &tokens->list.items[tokens->list.count - 1] : NULL;
}

static void add(Scanner *scanner, TokenKind kind, int end)
{
    const char *start = scanner->text + scanner->at;
    char *text = arena_strndup(scanner->arena, kind == TOKEN_END ? "\n" : start,
                               kind == TOKEN_END ? 1 : (size_t)(end - scanner->at));
    for (char *at = text; kind != TOKEN_STRING && tokens_are_fortran(&scanner->tokens) && *at; at++)
        *at = g_ascii_tolower(*at);
    const bool counts = kind == TOKEN_SIGN && !scanner->is_directive;
    scanner->depth -= counts && *text == '}' && scanner->depth > 0;
    VECTOR_PUSH(scanner->arena, &scanner->tokens.list,
                (Token){kind, text, scanner->at, end, scanner->depth, scanner->is_directive});
    scanner->depth += counts && *text == '{';
    scanner->brackets += counts ? !!strchr("[{", *text) - !!strchr("]}", *text) : 0;
    scanner->at = end;
    scanner->continues = false;
}

static int line_end(const Scanner *scanner, int at)
{
    return at + (int)strcspn(scanner->text + at, "\r\n");
}

static void add_comment(Scanner *scanner, int end)
{
    VECTOR_PUSH(scanner->arena, &scanner->tokens.comments,
                (Span){scanner->tokens.source, scanner->at, end});
    scanner->at = end;
}

static int after(const Scanner *scanner, int at, const char *closing)
{
    const char *found = strstr(scanner->text + at, closing);
    return found ? (int)(found - scanner->text + (ptrdiff_t)strlen(closing))
                 : scanner->tokens.source->size;
}

static void end_statement(Scanner *scanner)
{
    if (last_token(scanner) && last_token(scanner)->kind != TOKEN_END)
        add(scanner, TOKEN_END, scanner->at);
    scanner->is_directive = false;
}

/* Each branch of an #if starts inside the same braces. */
static void start_directive(Scanner *scanner)
{
    const char *word = scanner->text + scanner->at + 1;
    word += strspn(word, " \t");
    if (g_str_has_prefix(word, "if"))
        VECTOR_PUSH(scanner->arena, &scanner->depths, scanner->depth);
    else if (g_str_has_prefix(word, "el") && scanner->depths.count)
        scanner->depth = scanner->depths.items[scanner->depths.count - 1];
    else if (g_str_has_prefix(word, "endif") && scanner->depths.count)
        scanner->depths.count--;
    scanner->is_directive = true;
}

static bool is_sentinel(const char *text)
{
    return text[1] == '$' || (strspn(text + 1, "dirDIRgcGCeE") == 3 && text[4] == '$');
}

static void start_fixed_line(Scanner *scanner)
{
    const char *line = scanner->text + scanner->at;
    Tokens *tokens = &scanner->tokens;
    if (*line && strchr("cC*!", *line) && !is_sentinel(line)) {
        add_comment(scanner, line_end(scanner, scanner->at));
        return;
    }
    const bool has_tab = line[0] == '\t' && line[1] >= '1' && line[1] <= '9';
    if ((has_tab || (strspn(line, " ") == MARK_COLUMN && !strchr("0\t\r\n", line[MARK_COLUMN]))) &&
        last_token(scanner) && !last_token(scanner)->is_directive) {
        tokens->list.count -= last_token(scanner)->kind == TOKEN_END;
        scanner->at += has_tab ? 2 : MARK_COLUMN + 1;
    }
}

static void start_line(Scanner *scanner)
{
    const int indent = (int)strspn(scanner->text + scanner->at, " \t");
    const Syntax syntax = scanner->tokens.syntax;
    if (syntax != SYNTAX_MATLAB && scanner->text[scanner->at + indent] == '#' &&
        (syntax != SYNTAX_FIXED_FORM || indent != MARK_COLUMN)) {
        scanner->at += indent;
        start_directive(scanner);
    } else if (syntax == SYNTAX_FIXED_FORM) {
        start_fixed_line(scanner);
    }
}

static int block_comment_end(const Scanner *scanner)
{
    g_autoptr(GRegex) closing =
        g_regex_new("^[ \\t]*[%#]\\}", G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int end = scanner->tokens.source->size;
    if (g_regex_match_full(closing, scanner->text, end, scanner->at, 0, &match, NULL))
        g_match_info_fetch_pos(match, 0, NULL, &end);
    return end;
}

/* Takes a comment, or what joins two lines. */
static bool skip_aside(Scanner *scanner)
{
    const char *text = scanner->text + scanner->at;
    const Syntax syntax = scanner->tokens.syntax;
    const bool is_c = syntax == SYNTAX_C || scanner->is_directive;
    const bool is_matlab = syntax == SYNTAX_MATLAB, is_fortran = !is_c && !is_matlab;
    if (is_c && *text == '\\' && text[1] && strchr("\r\n", text[1])) {
        scanner->at = after(scanner, scanner->at, "\n");
    } else if (is_c && g_str_has_prefix(text, "/*")) {
        add_comment(scanner, after(scanner, scanner->at + 2, "*/"));
    } else if (is_matlab && strchr("%#", *text) && text[1] == '{' &&
               strchr("\r\n", text[2 + strspn(text + 2, " \t")])) {
        add_comment(scanner, block_comment_end(scanner));
    } else if ((is_c && g_str_has_prefix(text, "//")) || (is_matlab && strchr("%#", *text)) ||
               (tokens_are_fortran(&scanner->tokens) && *text == '!' && text[1] != '=' &&
                !is_sentinel(text)) ||
               (is_fortran && g_str_has_prefix(text, "!="))) {
        add_comment(scanner, line_end(scanner, scanner->at));
    } else if ((is_fortran && *text == '&') || (is_matlab && g_str_has_prefix(text, "..."))) {
        scanner->at = is_matlab ? line_end(scanner, scanner->at) : scanner->at + 1;
        scanner->continues = true;
    } else {
        return false;
    }
    return true;
}

static int string_end(const Scanner *scanner)
{
    const char *text = scanner->text, quote = text[scanner->at];
    const Syntax syntax = scanner->tokens.syntax;
    const Token *last = last_token(scanner);
    int at = scanner->at + 1;
    if (syntax == SYNTAX_C && quote == '"' && last && last->end == scanner->at &&
        wordlist_has("R u8R LR uR UR", last->text))
        return after(
            scanner, at,
            arena_printf(scanner->arena, ")%.*s\"", (int)strcspn(text + at, "(\n"), text + at));
    const bool has_escapes = syntax == SYNTAX_C || (syntax == SYNTAX_MATLAB && quote == '"');
    for (; text[at] && text[at] != quote && !strchr("\r\n", text[at]); at++)
        if (has_escapes && text[at] == '\\' && text[at + 1])
            at += 1 + g_str_has_prefix(text + at + 1, "\r\n");
    return at + (text[at] == quote);
}

static int number_end(const Scanner *scanner)
{
    const char *text = scanner->text;
    const bool is_c = scanner->tokens.syntax == SYNTAX_C;
    int at = scanner->at + 1;
    /* The dot of 1.eq.n starts an operator. */
    while (is_name_letter(text[at]) || (is_c && text[at] == '\'') ||
           (text[at] == '.' &&
            (is_c || !g_ascii_isalpha(text[at + 1]) || !g_ascii_isalpha(text[at + 2]))) ||
           (text[at] && strchr("+-", text[at]) && strchr("eEdD", text[at - 1])))
        at++;
    return at;
}

static bool is_transpose(const Scanner *scanner)
{
    const Token *last = last_token(scanner);
    return scanner->tokens.syntax == SYNTAX_MATLAB && scanner->text[scanner->at] == '\'' && last &&
           last->end == scanner->at && last->kind != TOKEN_STRING &&
           (last->kind != TOKEN_SIGN || strchr(")]}'.", *last->text));
}

static void scan_token(Scanner *scanner)
{
    const char *text = scanner->text + scanner->at;
    int end = scanner->at + 1;
    if (g_ascii_isdigit(*text) || (*text == '.' && g_ascii_isdigit(text[1]))) {
        add(scanner, TOKEN_NUMBER, number_end(scanner));
    } else if (is_name_letter(*text)) {
        while (is_name_letter(scanner->text[end]))
            end++;
        add(scanner, TOKEN_NAME, end);
    } else if (strchr("'\"", *text) && !is_transpose(scanner)) {
        add(scanner, TOKEN_STRING, string_end(scanner));
    } else {
        /* In MATLAB's [a -b], the blanks make two elements. */
        const bool starts_element = scanner->tokens.syntax == SYNTAX_MATLAB &&
                                    scanner->brackets > 0 && strchr("+-", *text) &&
                                    g_ascii_isspace(text[-1]) && !g_ascii_isspace(text[1]);
        const char pair[] = {text[0], text[1], 0};
        scanner->at -= starts_element;
        add(scanner, TOKEN_SIGN,
            end + (text[1] && wordlist_has(":: -> => == <= >= != /= ~=", pair)));
    }
}

Tokens tokens_scan(Arena *arena, const Source *source)
{
    Scanner scanner = {arena,
                       {source, .syntax = syntax_of(source)},
                       source->text,
                       .at = source_mark_size(source->text)};
    start_line(&scanner);
    while (scanner.at < source->size) {
        const char letter = source->text[scanner.at];
        if (letter == '\n') {
            if (scanner.is_directive || (scanner.tokens.syntax != SYNTAX_C && !scanner.continues))
                end_statement(&scanner);
            scanner.at++;
            start_line(&scanner);
        } else if (g_ascii_isspace(letter) || !letter) {
            scanner.at++;
        } else if (!skip_aside(&scanner)) {
            scan_token(&scanner);
        }
    }
    if (scanner.is_directive || scanner.tokens.syntax != SYNTAX_C)
        end_statement(&scanner);
    return scanner.tokens;
}

const char *tokens_text(const Tokens *tokens, int index)
{
    return index >= 0 && index < tokens->list.count ? tokens->list.items[index].text : "";
}

bool tokens_is(const Tokens *tokens, int index, const char *texts)
{
    const char *text = tokens_text(tokens, index);
    return *text && tokens->list.items[index].kind != TOKEN_STRING && wordlist_has(texts, text);
}

bool tokens_is_name(const Tokens *tokens, int index)
{
    return *tokens_text(tokens, index) && tokens->list.items[index].kind == TOKEN_NAME;
}

int tokens_find(const Tokens *tokens, TokenRange range, const char *texts)
{
    for (int i = range.first; i < range.end; i++)
        if (tokens_is(tokens, i, texts))
            return i;
    return -1;
}

int tokens_at(const Tokens *tokens, int offset)
{
    int low = 0, high = tokens->list.count;
    while (low < high) {
        const int middle = (low + high) / 2;
        if (tokens->list.items[middle].end > offset)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

TokenRange tokens_in(const Tokens *tokens, Span span)
{
    return (TokenRange){tokens_at(tokens, span.begin), tokens_at(tokens, span.end)};
}

int tokens_skip(const Tokens *tokens, int index)
{
    if (index >= tokens->list.count || !tokens_is(tokens, index, "( [ {"))
        return index + 1;
    const Token *list = tokens->list.items, *opening = &list[index];
    const bool is_brace = *opening->text == '{' && !opening->is_directive;
    for (int open = 1; ++index < tokens->list.count;) {
        const Token *token = &list[index];
        if (token->kind != TOKEN_SIGN || token->is_directive != opening->is_directive)
            continue;
        open += !!strchr("([{", *token->text) - !!strchr(")]}", *token->text);
        if (is_brace ? token->depth <= opening->depth && *token->text == '}' : open == 0)
            return index + 1;
    }
    return index;
}

int tokens_find_outside(const Tokens *tokens, TokenRange range, const char *texts)
{
    int at = range.first;
    while (at < range.end && !tokens_is(tokens, at, texts))
        at = tokens_skip(tokens, at);
    return MIN(at, range.end);
}
