/* What the preprocessor saw and the syntax tree does not show. */
#include "lang/c/clang/text.h"

#include <string.h>

enum { DEEPEST_MACRO_CHAIN = 6 };

/* The index of the first span that starts at or after an offset; each item begins with a Span. */
static int first_from(const void *items, int count, size_t size, int offset)
{
    int low = 0, high = count;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (((const Span *)((const char *)items + size * (size_t)middle))->begin < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static Span span_around(const SpanList *spans, int offset)
{
    int index = first_from(spans->items, spans->count, sizeof(Span), offset + 1) - 1;
    return spans->count && index >= 0 && offset < spans->items[index].end ? spans->items[index]
                                                                          : NOWHERE;
}

int text_token_at(const Text *text, int offset)
{
    return first_from(text->tokens.items, text->tokens.count, sizeof(Span), offset);
}

int text_any_token_at(const Text *text, int offset)
{
    return first_from(text->any_build.items, text->any_build.count, sizeof(Span), offset);
}

int text_call_at(const Text *text, int offset)
{
    return first_from(text->calls.items, text->calls.count, sizeof(Span), offset);
}

int text_directive_at(const Text *text, int offset)
{
    return first_from(text->directives.items, text->directives.count, sizeof(Directive), offset);
}

bool text_has_call(const Text *text, int begin, int end)
{
    int index = first_from(text->calls.items, text->calls.count, sizeof(Span), end) - 1;
    return begin < end && index >= 0 && text->calls.items[index].end > begin;
}

static bool is_spelled(Span span, const char *spelling)
{
    size_t length = (size_t)(span.end - span.begin);
    return strlen(spelling) == length &&
           memcmp(span.source->text + span.begin, spelling, length) == 0;
}

bool text_token_is(const Text *text, int index, const char *spelling)
{
    if (index < 0 || index >= text->tokens.count)
        return false;
    Span token = text->tokens.items[index];
    return is_spelled(token, spelling) && !text_has_call(text, token.begin, token.end);
}

const char *text_between(const Text *text, int begin, int end)
{
    int first = text_token_at(text, begin), last = text_token_at(text, end);
    size_t length = 0;
    for (int i = first; i < last; i++)
        length += (size_t)(text->tokens.items[i].end - text->tokens.items[i].begin);
    char *joined = arena_alloc(text->clang->arena, length + 1), *next = joined;
    for (int i = first; i < last; i++) {
        Span token = text->tokens.items[i];
        next = mempcpy(next, text->source->text + token.begin, (size_t)(token.end - token.begin));
    }
    return joined;
}

Span text_extent(const Text *text, CXCursor cursor)
{
    const Clang *clang = text->clang;
    CXSourceRange range = clang->getCursorExtent(cursor);
    CXSourceLocation last = clang->getRangeEnd(range);
    int begin = libclang_expansion_offset(clang, clang->getRangeStart(range));
    int end = libclang_expansion_offset(clang, last);
    if (begin < 0 || end < begin)
        return NOWHERE;
    /* An end inside a macro's argument is reported as the start of the call. */
    bool is_in_call = libclang_written_offset(clang, last) != end;
    Span call = span_around(&text->calls, is_in_call ? end : end - 1);
    return (Span){text->source, begin, MAX(end, call.end)};
}

const char *directive_word(const Directive *directive, int index)
{
    return index < directive->words.count ? directive->words.items[index] : "";
}

int directive_nesting(const Directive *directive)
{
    return g_str_has_prefix(directive_word(directive, 0), "if") -
           g_str_equal(directive_word(directive, 0), "endif");
}

bool directive_has(const Directive *directive, const char *word)
{
    for (int i = 0; i < directive->words.count; i++)
        if (g_str_equal(directive->words.items[i], word))
            return true;
    return false;
}

static const char *place_key(const Clang *clang, CXSourceLocation location)
{
    CXFile file = NULL;
    unsigned offset = 0;
    clang->getSpellingLocation(location, &file, NULL, NULL, &offset);
    return arena_printf(clang->arena, "%p:%u", file, offset);
}

const Macro *text_constant_at(const Text *text, CXSourceLocation location)
{
    const Clang *clang = text->clang;
    const Macro *macro = g_hash_table_lookup(text->constants, place_key(clang, location));
    if (!macro || g_hash_table_lookup(text->macros, macro->name) != macro)
        return NULL;
    /* Pasted tokens and the command line both lie in no file, so their offsets can coincide. */
    StringList words = libclang_words(clang, clang->getRange(location, location));
    return words.count && g_str_equal(words.items[0], macro->body.items[0]) ? macro : NULL;
}

static bool is_one_piece(const StringList *body)
{
    int depth = 0;
    for (int i = 0; i < body->count; i++) {
        depth += g_str_equal(body->items[i], "(") - g_str_equal(body->items[i], ")");
        if (depth == 0)
            return i == body->count - 1;
    }
    return false;
}

static void add_name(Unit *unit, const char *word)
{
    if ((g_ascii_isalpha(*word) || *word == '_') && !g_hash_table_contains(unit->names, word))
        g_hash_table_add(unit->names, arena_strdup(unit->arena, word));
}

static bool is_defined_otherwise(const Macro *macro, GHashTable *confirmed)
{
    const char *theirs = g_hash_table_lookup(confirmed, macro->name);
    for (int i = 0; theirs && i < macro->body.count; i++)
        for (const char *own = macro->body.items[i]; *own; own++)
            if (*own != ' ' && *theirs++ != *own)
                return true;
    return theirs && *theirs;
}

/* Adds the words of a definition that are identifiers, but none of its parameters. */
static void add_names(Arena *arena, Macro *macro, const StringList *parameters,
                      const StringList *body)
{
    for (int i = 0; i < body->count; i++) {
        bool is_free = g_ascii_isalpha(*body->items[i]) || *body->items[i] == '_';
        for (int k = 0; is_free && k < parameters->count; k++)
            is_free = !g_str_equal(parameters->items[k], body->items[i]);
        if (is_free)
            VECTOR_PUSH(arena, &macro->names, body->items[i]);
    }
}

static void define_macro(Text *text, CXCursor definition, GHashTable *confirmed, Unit *unit)
{
    const Clang *clang = text->clang;
    Macro *macro = ARENA_NEW(clang->arena, Macro);
    macro->name = libclang_name(clang, definition);
    macro->takes_arguments = clang->Cursor_isMacroFunctionLike(definition);
    CXToken *tokens = NULL;
    unsigned count = 0;
    clang->tokenize(clang->unit, clang->getCursorExtent(definition), &tokens, &count);
    const char *start = NULL;
    StringList parameters = {0};
    bool is_parameter = macro->takes_arguments;
    for (unsigned i = 1; i < count; i++) {
        if (clang->getTokenKind(tokens[i]) == CXToken_Comment)
            continue;
        const char *word = libclang_string(clang, clang->getTokenSpelling(clang->unit, tokens[i]));
        /* A token that starts a continued line is spelt with the backslash before it. */
        while (word[0] == '\\' && g_ascii_isspace(word[1]))
            word += 1 + strspn(word + 1, " \t\r\n");
        if (is_parameter) {
            VECTOR_PUSH(clang->arena, &parameters, word);
            is_parameter = !g_str_equal(word, ")");
            continue;
        }
        if (!start)
            start = place_key(clang, clang->getTokenLocation(clang->unit, tokens[i]));
        VECTOR_PUSH(clang->arena, &macro->body, word);
    }
    clang->disposeTokens(clang->unit, tokens, count);
    add_names(clang->arena, macro, &parameters, &macro->body);
    macro->is_compiler_dependent = confirmed && !libclang_is_system(clang, definition) &&
                                   !g_str_has_prefix(macro->name, "__") &&
                                   is_defined_otherwise(macro, confirmed);
    add_name(unit, macro->name);
    g_hash_table_insert(text->macros, (void *)macro->name, macro);
    if (!macro->takes_arguments && is_one_piece(&macro->body))
        g_hash_table_insert(text->constants, (void *)start, macro);
}

static Span span_of_range(const Text *text, CXSourceRange range)
{
    const Clang *clang = text->clang;
    int begin = libclang_expansion_offset(clang, clang->getRangeStart(range));
    int end = libclang_expansion_offset(clang, clang->getRangeEnd(range));
    return begin < 0 || end < begin ? NOWHERE : (Span){text->source, begin, end};
}

static void add_call(Text *text, CXCursor expansion)
{
    Span call = span_of_range(text, text->clang->getCursorExtent(expansion));
    Span *last = text->calls.count ? &text->calls.items[text->calls.count - 1] : NULL;
    if (last && call.source && call.begin < last->end)
        last->end = MAX(last->end, call.end);
    else if (call.source)
        VECTOR_PUSH(text->clang->arena, &text->calls, call);
}

static SpanList skipped_spans(const Text *text)
{
    const Clang *clang = text->clang;
    SpanList spans = {0};
    CXSourceRangeList *ranges = clang->getSkippedRanges(clang->unit, clang->file);
    for (unsigned i = 0; i < ranges->count; i++)
        VECTOR_PUSH(clang->arena, &spans, span_of_range(text, ranges->ranges[i]));
    clang->disposeSourceRangeList(ranges);
    return spans;
}

static void add_words(Arena *arena, StringList *words, const char *text)
{
    while (*text) {
        size_t length = 0;
        while (g_ascii_isalnum(text[length]) || text[length] == '_')
            length++;
        if (length)
            VECTOR_PUSH(arena, words, arena_strndup(arena, text, length));
        text += MAX(length, 1);
    }
}

static void add_skipped_definitions(Text *text, const GRegex *definition, CXSourceRange range)
{
    const Clang *clang = text->clang;
    CXFile file = NULL;
    unsigned begin = 0, end = 0;
    clang->getFileLocation(clang->getRangeStart(range), &file, NULL, NULL, &begin);
    clang->getFileLocation(clang->getRangeEnd(range), NULL, NULL, NULL, &end);
    const char *bytes = file ? clang->getFileContents(clang->unit, file, NULL) : NULL;
    if (!bytes || end < begin)
        return;
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match_full(definition, bytes + begin, end - begin, 0, 0, &match, NULL);
         g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_auto(GStrv) parts = g_match_info_fetch_all(match);
        Macro *macro = g_hash_table_lookup(text->macros, parts[1]);
        StringList parameters = {0}, body = {0};
        add_words(clang->arena, &parameters, parts[2]);
        add_words(clang->arena, &body, parts[3]);
        if (!macro)
            continue;
        StringList unpasted = {0}; /* the f of x##f names nothing */
        g_auto(GStrv) pieces = g_regex_split_simple("##\\s*\\w+", parts[3], G_REGEX_RAW, 0);
        for (char **piece = pieces; *piece; piece++)
            add_words(clang->arena, &unpasted, *piece);
        add_names(clang->arena, macro, &parameters, &unpasted);
        bool uses_argument = false;
        for (int i = 0; i < parameters.count * body.count; i++)
            uses_argument |= g_str_equal(parameters.items[i % parameters.count],
                                         body.items[i / parameters.count]);
        macro->may_vanish |= *parts[2] && !uses_argument;
        macro->may_bind |= g_regex_match_simple("[(,=]\\s*&(?!&)|\\+\\+|[-+*/]=|\\)\\s*(--|=[^=])",
                                                parts[3], G_REGEX_RAW, 0);
    }
}

/* Gives each macro the names in the user's other definitions of it. */
static void add_other_definitions(Text *text)
{
    const Clang *clang = text->clang;
    g_autoptr(GRegex) definition =
        g_regex_new("^[ \\t]*#[ \\t]*define[ \\t]+(\\w+)((?:\\([^)]*\\))?)((?:.*\\\\\\R)*.*)",
                    G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    CXSourceRangeList *ranges = clang->getAllSkippedRanges(clang->unit);
    for (unsigned i = 0; i < ranges->count; i++)
        if (!clang->Location_isInSystemHeader(clang->getRangeStart(ranges->ranges[i])))
            add_skipped_definitions(text, definition, ranges->ranges[i]);
    clang->disposeSourceRangeList(ranges);
}

/* Whether the word is the token, or a macro that leads to it. A NULL token stands for any
 * compiler-dependent macro. Adds the words on the way. */
static bool leads_to(const Text *text, const char *word, const char *token, int depth,
                     StringList *words)
{
    const Macro *macro = g_hash_table_lookup(text->macros, word);
    if (token ? g_str_equal(word, token) : macro && macro->is_compiler_dependent)
        return true;
    bool leads = false;
    for (int i = 0; macro && depth < DEEPEST_MACRO_CHAIN && i < macro->body.count && !leads; i++)
        leads = !g_str_equal(macro->body.items[i], word) &&
                leads_to(text, macro->body.items[i], token, depth + 1, words);
    for (int i = 0; leads && i < macro->body.count; i++)
        add_words(text->clang->arena, words, macro->body.items[i]);
    return leads;
}

static bool any_leads_to(const Text *text, const StringList *names, const char *token)
{
    for (int i = 0; i < names->count; i++)
        if (leads_to(text, names->items[i], token, 0, &(StringList){0}))
            return true;
    return false;
}

bool text_stringifies(const Text *text, Span span)
{
    StringList names = {0};
    for (int i = text_token_at(text, span.begin); i < text_token_at(text, span.end); i++)
        VECTOR_PUSH(text->clang->arena, &names,
                    span_text(text->clang->arena, text->tokens.items[i]));
    return any_leads_to(text, &names, "#");
}

/* Whether a line ends in the blanks between two offsets. */
static bool breaks_line(const char *bytes, int begin, int end)
{
    for (int i = begin; i < end; i++) {
        if (bytes[i] == '\n' || bytes[i] == '\r')
            return true;
        if (bytes[i] == '\\')
            while (i < end && bytes[i] != '\n')
                i++;
    }
    return false;
}

typedef struct {
    Text *text;
    Unit *unit;
    int last_end;
    bool has_compiler_dependent;
    bool starts_line;
    bool is_in_line; /* of the last directive */
} Scan;

static void start_directive(Scan *scan, Directive directive)
{
    directive.is_skipped = span_around(&scan->text->skipped, directive.span.begin).source != NULL;
    VECTOR_PUSH(scan->text->clang->arena, &scan->text->directives, directive);
}

static void add_code(Scan *scan, Span token, const char *word)
{
    Text *text = scan->text;
    Arena *arena = text->clang->arena;
    int count = text->directives.count;
    if (count && text->directives.items[count - 1].span.end > token.begin)
        return;
    VECTOR_PUSH(arena, &text->any_build, token);
    if (span_around(&scan->text->skipped, token.begin).source)
        return;
    Directive pragma = {.span = span_around(&text->calls, token.begin)};
    if (pragma.span.source && pragma.span.begin == token.begin) {
        VECTOR_PUSH(arena, &pragma.words, "pragma");
        bool is_pragma = leads_to(text, word, "_Pragma", 0, &pragma.words);
        add_words(arena, &pragma.words, span_text(arena, pragma.span));
        if (is_pragma ||
            (scan->has_compiler_dependent && any_leads_to(text, &pragma.words, NULL))) {
            pragma.words.items[0] = is_pragma ? "pragma" : "macro";
            start_directive(scan, pragma);
            return;
        }
    }
    VECTOR_PUSH(arena, &text->tokens, token);
}

static void add_token(Scan *scan, Span token, bool is_comment)
{
    Text *text = scan->text;
    Arena *arena = text->clang->arena;
    if (breaks_line(text->source->text, scan->last_end, token.begin)) {
        scan->starts_line = true;
        scan->is_in_line = false;
    }
    scan->last_end = token.end;
    const char *word = is_comment ? "" : span_text(arena, token);
    add_name(scan->unit, word);
    if (scan->is_in_line) {
        Directive *directive = &text->directives.items[text->directives.count - 1];
        directive->span.end = token.end;
        add_words(arena, &directive->words, word);
    } else if (is_comment) {
        VECTOR_PUSH(scan->unit->arena, &scan->unit->comments, token);
    } else if (scan->starts_line && g_str_equal(word, "#")) {
        start_directive(scan, (Directive){.span = token});
        scan->is_in_line = true;
    } else {
        add_code(scan, token, word);
    }
    scan->starts_line &= is_comment;
}

static void scan_tokens(Text *text, Unit *unit, bool has_compiler_dependent)
{
    const Clang *clang = text->clang;
    CXSourceRange whole = clang->getRange(
        clang->getLocationForOffset(clang->unit, clang->file, 0),
        clang->getLocationForOffset(clang->unit, clang->file, (unsigned)text->source->size));
    CXToken *tokens = NULL;
    unsigned count = 0;
    clang->tokenize(clang->unit, whole, &tokens, &count);
    text->skipped = skipped_spans(text);
    Scan scan = {.text = text,
                 .unit = unit,
                 .has_compiler_dependent = has_compiler_dependent,
                 .starts_line = true};
    for (unsigned i = 0; i < count; i++) {
        Span token = span_of_range(text, clang->getTokenExtent(clang->unit, tokens[i]));
        if (token.source)
            add_token(&scan, token, clang->getTokenKind(tokens[i]) == CXToken_Comment);
    }
    clang->disposeTokens(clang->unit, tokens, count);
}

Text *text_scan(const Clang *clang, const CursorList *top, GHashTable *confirmed, Unit *unit)
{
    Text *text = ARENA_NEW(clang->arena, Text);
    text->clang = clang;
    text->source = unit->source;
    text->macros = arena_string_table(clang->arena);
    text->constants = arena_string_table(clang->arena);
    for (int i = 0; i < top->count; i++) {
        if (top->items[i].kind == CXCursor_MacroDefinition)
            define_macro(text, top->items[i], confirmed, unit);
        else if (top->items[i].kind == CXCursor_MacroExpansion)
            add_call(text, top->items[i]);
    }
    add_other_definitions(text);
    scan_tokens(text, unit, confirmed != NULL);
    return text;
}
