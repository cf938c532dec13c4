/* Variables that the text names but the tree does not show: in directives, in what an #if skips, in
 * arguments that a macro drops, and in a macro's other definitions. Such text is not parsed. Each
 * name in it counts as a use of every variable that it may mean. */
#include "lang/c/read/reader.h"

#include "base/wordlist.h"
#include "il/build.h"

#include <string.h>

/* A set of words, in the order in which they were met. */
typedef struct {
    const Reader *reader;
    GHashTable *seen;
    StringList all;
} Words;

static Words words_new(const Reader *reader)
{
    return (Words){.reader = reader, .seen = arena_string_table(reader->clang->arena)};
}

/* Adds a word and, if it is a macro, those that it may expand to. */
static void words_add(Words *words, const char *word)
{
    if (!g_hash_table_add(words->seen, (void *)word))
        return;
    VECTOR_PUSH(words->reader->clang->arena, &words->all, word);
    const Macro *macro = g_hash_table_lookup(words->reader->text->macros, word);
    for (int i = 0; macro && i < macro->names.count; i++)
        words_add(words, macro->names.items[i]);
}

/* Empty past the ends. */
static const char *spelling_at(const Text *text, int index)
{
    return index >= 0 && index < text->any_build.count
               ? span_text(text->clang->arena, text->any_build.items[index])
               : "";
}

static bool is_skipped(const Text *text, int index)
{
    const int offset = text->any_build.items[index].begin, at = text_token_at(text, offset);
    return at == text->tokens.count || text->tokens.items[at].begin != offset;
}

static const char *key_of(const Reader *reader, int offset, const char *name)
{
    return arena_printf(reader->clang->arena, "%d %s", offset, name);
}

static bool is_expanded(const Reader *reader, int offset, const char *name)
{
    return g_hash_table_contains(reader->unseen.expanded, key_of(reader, offset, name));
}

/* The words that a macro call has or leads to, but that its expansion lacks. */
static StringList dropped_words(const Reader *reader, Span call)
{
    const Text *text = reader->text;
    Words reached = words_new(reader);
    StringList dropped = {0};
    for (int i = text_token_at(text, call.begin); i < text_token_at(text, call.end); i++) {
        const Span token = text->tokens.items[i];
        const char *word = span_text(text->clang->arena, token);
        if (g_hash_table_contains(text->macros, word))
            words_add(&reached, word);
        else if (!is_expanded(reader, token.begin, word))
            VECTOR_PUSH(text->clang->arena, &dropped, word);
    }
    for (int i = 0; i < reached.all.count; i++)
        if (!is_expanded(reader, call.begin, reached.all.items[i]))
            VECTOR_PUSH(text->clang->arena, &dropped, reached.all.items[i]);
    return dropped;
}

static void add_visible(Arena *arena, GHashTable *table, const char *name, Visible visible)
{
    VisibleList *list = g_hash_table_lookup(table, name);
    if (!list) {
        list = ARENA_NEW(arena, VisibleList);
        g_hash_table_insert(table, (void *)name, list);
    }
    VECTOR_PUSH(arena, list, visible);
}

static enum CXChildVisitResult note_name(CXCursor cursor, CXCursor parent, CXClientData context)
{
    const Reader *reader = context;
    const Clang *clang = reader->clang;
    if (cursor.kind == CXCursor_VarDecl && clang->isDeclaration(parent.kind) != 0)
        add_visible(clang->arena, reader->unseen.globals, libclang_name(clang, cursor),
                    (Visible){cursor, 0, G_MAXINT});
    const CXSourceLocation location = clang->getCursorLocation(cursor);
    const int call = libclang_expansion_offset(clang, location);
    if (call >= 0 && text_has_call(reader->text, call, call + 1)) {
        const char *name = libclang_name(clang, cursor);
        const int offsets[] = {call, libclang_written_offset(clang, location)};
        for (int i = 0; i < 2 && *name; i++)
            g_hash_table_add(reader->unseen.expanded, (void *)key_of(reader, offsets[i], name));
    }
    return call >= 0 || clang->isDeclaration(cursor.kind) ? CXChildVisit_Recurse
                                                          : CXChildVisit_Continue;
}

static void note_exposing(Reader *reader, const char *word, Span place)
{
    Arena *arena = reader->clang->arena;
    SpanList *places = g_hash_table_lookup(reader->unseen.exposing, word);
    if (!places) {
        places = ARENA_NEW(arena, SpanList);
        g_hash_table_insert(reader->unseen.exposing, (void *)word, places);
    }
    VECTOR_PUSH(arena, places, place);
}

void read_unseen_in_file(Reader *reader, const CursorList *top)
{
    const Clang *clang = reader->clang;
    const Text *text = reader->text;
    reader->unseen = (Unseen){arena_string_table(clang->arena), arena_string_table(clang->arena),
                              arena_string_table(clang->arena)};
    for (int i = 0; i < top->count; i++)
        if (clang->isDeclaration(top->items[i].kind) && !libclang_is_system(clang, top->items[i])) {
            note_name(top->items[i], top->items[i], reader);
            clang->visitChildren(top->items[i], note_name, reader);
        }
    for (int i = 0; i < text->any_build.count; i++) {
        const Span token = text->any_build.items[i];
        const char *word = is_skipped(text, i) || text_has_call(text, token.begin, token.end)
                               ? spelling_at(text, i)
                               : NULL;
        if (word && !is_expanded(reader, token.begin, word))
            note_exposing(reader, word, token);
    }
}

/* Whether the token is the operand of &, or what a reference is bound to. */
static bool is_addressed(const Text *text, int index)
{
    do
        index--;
    while (g_str_equal(spelling_at(text, index), "("));
    return g_str_equal(spelling_at(text, index), "&") ||
           (g_str_equal(spelling_at(text, index), "=") &&
            g_str_equal(spelling_at(text, index - 2), "&"));
}

/* Whether the skipped text before a token opens a lambda that captures by reference. */
static bool is_captured(const Text *text, int index)
{
    for (; index > 0 && is_skipped(text, index); index--)
        if (g_str_equal(spelling_at(text, index), "&") &&
            g_str_equal(spelling_at(text, index - 1), "["))
            return true;
    return false;
}

/* Whether the token is an argument of a macro that may change it in another build. */
static bool is_bound_by_macro(const Text *text, Span token)
{
    const int call = text_call_at(text, token.begin) - 1;
    if (call < 0 || !span_contains(text->calls.items[call], token))
        return false;
    const char *name = spelling_at(text, text_any_token_at(text, text->calls.items[call].begin));
    const Macro *macro = g_hash_table_lookup(text->macros, name);
    return macro && macro->may_bind;
}

static bool is_assigned(const Text *text, int index)
{
    return wordlist_has("++ --", spelling_at(text, index - 1)) ||
           wordlist_has("++ -- = += -= *= /= %= <<= >>= &= |= ^=", spelling_at(text, index + 1));
}

static bool escapes_unseen(const Reader *reader, CXCursor variable, bool counts_assignments)
{
    const Clang *clang = reader->clang;
    const Text *text = reader->text;
    const SpanList *places =
        g_hash_table_lookup(reader->unseen.exposing, libclang_name(clang, variable));
    if (!places)
        return false;
    const CXType type = libclang_canonical_type(clang, variable);
    const bool decays = type.kind == CXType_Record ||
                        (libclang_is_array(type) && variable.kind == CXCursor_VarDecl);
    const bool is_local = clang->getCursorLinkage(variable) == CXLinkage_NoLinkage;
    const Span routine = text_extent(text, clang->getCursorSemanticParent(variable));
    for (int i = 0; i < places->count; i++) {
        const int token = text_any_token_at(text, places->items[i].begin);
        const bool is_selected = wordlist_has("[ .", spelling_at(text, token + 1));
        if ((!is_local || span_contains(routine, places->items[i])) &&
            (is_addressed(text, token) || is_bound_by_macro(text, places->items[i]) ||
             (counts_assignments && is_assigned(text, token)) ||
             (is_local && reader->details->is_cpp && is_captured(text, token)) ||
             (decays && !is_selected)))
            return true;
    }
    return false;
}

bool read_is_exposed_unseen(const Reader *reader, CXCursor variable)
{
    return escapes_unseen(reader, variable, false);
}

bool read_is_written(const Reader *reader, CXCursor variable)
{
    return g_hash_table_contains(reader->uses.written,
                                 libclang_identity(reader->clang, variable)) ||
           escapes_unseen(reader, variable, true);
}

bool read_drops_global(const Reader *reader, Span span)
{
    const Text *text = reader->text;
    for (int i = text_call_at(text, span.begin); i < text_call_at(text, span.end); i++) {
        const StringList dropped = dropped_words(reader, text->calls.items[i]);
        for (int k = 0; k < dropped.count; k++) {
            const VisibleList *globals =
                g_hash_table_lookup(reader->unseen.globals, dropped.items[k]);
            if (globals && read_is_written(reader, globals->items[0].cursor))
                return true;
        }
    }
    return false;
}

typedef struct {
    Reader *reader;
    int end; /* of the innermost scope */
} Scope;

static enum CXChildVisitResult note_variable(CXCursor cursor, CXCursor parent, CXClientData context)
{
    (void)parent;
    Scope scope = *(Scope *)context;
    const Clang *clang = scope.reader->clang;
    if (cursor.kind == CXCursor_VarDecl || cursor.kind == CXCursor_ParmDecl)
        add_visible(clang->arena, scope.reader->current.variables, libclang_name(clang, cursor),
                    (Visible){cursor, text_extent(scope.reader->text, cursor).end, scope.end});
    else if (cursor.kind == CXCursor_DeclStmt)
        return CXChildVisit_Recurse;
    scope.end = text_extent(scope.reader->text, cursor).end;
    clang->visitChildren(cursor, note_variable, &scope);
    return CXChildVisit_Continue;
}

void read_unseen_in_routine(Reader *reader)
{
    reader->current.variables = arena_string_table(reader->clang->arena);
    reader->clang->visitChildren(reader->current.cursor, note_variable, &(Scope){reader, G_MAXINT});
}

static CursorList declarations_of(const Reader *reader, const char *name, Span place)
{
    GHashTable *const tables[] = {reader->current.variables, reader->unseen.globals};
    CursorList found = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(tables) && !found.count; i++) {
        const VisibleList *list = g_hash_table_lookup(tables[i], name);
        for (int k = 0; list && k < list->count; k++)
            if (list->items[k].begin <= place.begin && place.begin < list->items[k].end)
                VECTOR_PUSH(reader->clang->arena, &found, list->items[k].cursor);
    }
    return found;
}

SymbolList read_variables_named(Reader *reader, const char *word, Span place)
{
    Words words = words_new(reader);
    SymbolList symbols = {0};
    words_add(&words, word);
    for (int i = 0; i < words.all.count; i++) {
        const CursorList found = declarations_of(reader, words.all.items[i], place);
        for (int k = 0; k < found.count; k++)
            symbol_list_add(reader->clang->arena, &symbols, read_symbol(reader, found.items[k]));
    }
    return symbols;
}

static void add_parts(Reader *reader, Stmt *opaque, const char *word)
{
    const SymbolList symbols = read_variables_named(reader, word, opaque->span);
    ExprList *parts = &opaque->as.opaque.parts;
    for (int i = 0; i < symbols.count; i++) {
        int at = 0;
        while (at < parts->count && expr_variable(parts->items[at]) != symbols.items[i])
            at++;
        if (at < parts->count)
            continue;
        Expr *use = build_variable(reader->arena, symbols.items[i]);
        use->span = opaque->span;
        VECTOR_PUSH(reader->arena, parts, use);
    }
}

/* The index of the directive that ends the branch which this one opens, or that of its #endif. */
static int branch_end(const Text *text, int index, bool takes_all)
{
    const Directive *directives = text->directives.items;
    for (int depth = 1; depth > 0 && index + 1 < text->directives.count;) {
        depth += directive_nesting(&directives[++index]);
        if (!takes_all && depth == 1 &&
            g_str_has_prefix(directive_word(&directives[index], 0), "el"))
            break;
    }
    return index;
}

static int nesting_of(const char *word, const char *open, const char *close)
{
    return g_str_equal(word, open) - g_str_equal(word, close);
}

/* The token that ends the statement which starts at one. */
static int statement_end(const Text *text, int index, int last)
{
    for (int depth = 0; index < last; index++) {
        const char *word = spelling_at(text, index);
        depth += nesting_of(word, "(", ")") + nesting_of(word, "{", "}");
        if (depth <= 0 && wordlist_has("; }", word))
            break;
    }
    return index;
}

/* The code of every build between two offsets. A skipped `for (i = ...` sets i before it reads it,
 * so the loops before it may still leave any value there. */
static void add_tokens(Reader *reader, Stmt *opaque, int begin, int end)
{
    const Text *text = reader->text;
    g_autoptr(GHashTable) counted = g_hash_table_new(g_str_hash, g_str_equal); /* up to where */
    const int last = text_any_token_at(text, end);
    for (int i = text_any_token_at(text, begin); i < last; i++) {
        const char *word = spelling_at(text, i), *next = spelling_at(text, i + 1);
        if (g_str_equal(word, "goto"))
            VECTOR_PUSH(reader->arena, &opaque->as.opaque.labels,
                        arena_strdup(reader->arena, next));
        if (g_str_equal(word, "for") && is_skipped(text, i) &&
            g_str_equal(spelling_at(text, i + 3), "=") &&
            !g_str_equal(spelling_at(text, i + 4), spelling_at(text, i + 2)) &&
            g_str_equal(spelling_at(text, i + 5), ";"))
            g_hash_table_insert(counted, (void *)spelling_at(text, i + 2),
                                GINT_TO_POINTER(statement_end(text, i, last)));
        if (i >= GPOINTER_TO_INT(g_hash_table_lookup(counted, word)))
            add_parts(reader, opaque, word);
    }
}

static void add_directive(Reader *reader, Stmt *opaque, const Directive *directive)
{
    for (int i = 0; i < directive->words.count; i++)
        add_parts(reader, opaque, directive->words.items[i]);
    if (!g_str_equal(directive_word(directive, 0), "include"))
        return;
    GHashTableIter names;
    void *name = NULL;
    for (g_hash_table_iter_init(&names, reader->current.variables);
         g_hash_table_iter_next(&names, &name, NULL);)
        add_parts(reader, opaque, name);
}

/* An #if stands for all its branches: another build runs others, and lacks the stores of this one.
 */
void read_add_unseen(Reader *reader, Stmt *opaque)
{
    const Text *text = reader->text;
    const Directive *directives = text->directives.items;
    const Span span = opaque->span;
    if (reader->details->is_literal)
        return;
    for (int i = text_directive_at(text, span.begin), end = text_directive_at(text, span.end);
         i < end; i++) {
        if (directive_nesting(&directives[i]) > 0) {
            const int last = branch_end(text, i, true);
            add_tokens(reader, opaque, directives[i].span.end, directives[last].span.begin);
            end = MAX(end, last);
        }
        add_directive(reader, opaque, &directives[i]);
    }
    for (int i = text_call_at(text, span.begin); i < text_call_at(text, span.end); i++) {
        const StringList dropped = dropped_words(reader, text->calls.items[i]);
        for (int k = 0; k < dropped.count; k++)
            add_parts(reader, opaque, dropped.items[k]);
    }
}

/* A number that a parameter holds throughout is the same wherever the code moves. */
static bool is_steady(const Reader *reader, CXCursor variable, const Symbol *symbol)
{
    return type_is_arithmetic(symbol->type) && !symbol->is_indirect &&
           (symbol->kind == SYMBOL_PARAMETER ||
            (symbol->kind == SYMBOL_GLOBAL && symbol->type->is_const)) &&
           !read_is_written(reader, variable);
}

static bool drops_variable(Reader *reader, Span call)
{
    const StringList dropped = dropped_words(reader, call);
    for (int i = 0; i < dropped.count; i++) {
        const CursorList found = declarations_of(reader, dropped.items[i], call);
        for (int k = 0; k < found.count; k++)
            if (!is_steady(reader, found.items[k], read_symbol(reader, found.items[k])))
                return true;
    }
    return false;
}

/* Whether a statement with text of its own, below this one, holds the place. */
static bool is_below(const Stmt *stmt, Span place)
{
    for (int i = 0, count = stmt_child_count(stmt); i < count; i++) {
        const Stmt *child = stmt_child(stmt, i);
        if (child->text == TEXT_GENERATED ? is_below(child, place)
                                          : span_contains(child->span, place))
            return true;
    }
    return false;
}

/* What a macro that is switched off leaves: (void)0, or do {} while (0). */
static bool is_idle(const Stmt *stmt)
{
    if (stmt->kind == STMT_EVALUATE) {
        const Expr *value = expr_strip(stmt->as.evaluate);
        return expr_strip(value->kind == EXPR_CONVERT ? value->operands.items[0] : value)->kind ==
               EXPR_INTEGER;
    }
    bool is = stmt->kind == STMT_BLOCK;
    for (int i = 0; is && i < stmt_child_count(stmt); i++)
        is = is_idle(stmt_child(stmt, i));
    return is;
}

bool read_has_unseen_macro(Reader *reader, const Stmt *stmt, Span span)
{
    const Text *text = reader->text;
    if (reader->details->is_literal)
        return false;
    for (int i = text_call_at(text, span.begin); i < text_call_at(text, span.end); i++) {
        const Span call = text->calls.items[i];
        const Macro *macro = g_hash_table_lookup(
            text->macros, spelling_at(text, text_any_token_at(text, call.begin)));
        /* A changed call may be printed as its expansion, which every build would then run. */
        const bool is_optional = macro && macro->may_vanish && call.begin == span.begin;
        if (!is_below(stmt, call) && (is_optional || is_idle(stmt) || drops_variable(reader, call)))
            return true;
    }
    return false;
}

Stmt *read_dropped_assertion(Reader *reader, Span span)
{
    const Text *text = reader->text;
    const int first = text_any_token_at(text, span.begin),
              last = text_any_token_at(text, span.end) - 1;
    if (!g_str_equal(spelling_at(text, first), "assert") ||
        !g_str_equal(spelling_at(text, last), ";") ||
        text_directive_at(text, span.begin) != text_directive_at(text, span.end))
        return NULL;
    Expr *test = build_expr(reader->arena, EXPR_OPAQUE, &type_void, NULL, 0);
    for (int i = first + 1; i < last; i++) {
        const char *word = spelling_at(text, i);
        if (g_ascii_isdigit(*word) || *word == '"' ||
            wordlist_has("( ) < <= > >= == != && || ! + - * / %", word) ||
            (g_hash_table_contains(text->macros, word) &&
             !g_str_equal(spelling_at(text, i + 1), "(") &&
             !read_variables_named(reader, word, span).count))
            continue;
        const CursorList found = declarations_of(reader, word, span);
        const Symbol *symbol = found.count == 1 ? read_symbol(reader, found.items[0]) : NULL;
        if (!symbol || symbol->is_indirect || !type_is_arithmetic(symbol->type))
            return NULL;
        Expr *use = build_variable(reader->arena, symbol);
        use->span = text->any_build.items[i];
        use->is_verbatim = true;
        VECTOR_PUSH(reader->arena, &test->operands, use);
    }
    test->span = span_join(text->any_build.items[first], text->any_build.items[last - 1]);
    test->is_verbatim = true;
    test->as.opaque.form = "an assertion";
    test->as.opaque.is_pure = true;
    return read_effect(reader, test, span);
}

static bool is_whole_statements(const Text *text, int begin, int end)
{
    int braces = 0, parentheses = 0;
    const int first = text_any_token_at(text, begin), last = text_any_token_at(text, end);
    bool is_open = false;
    for (int i = first; i < last && braces >= 0; i++) {
        const char *word = spelling_at(text, i);
        braces += nesting_of(word, "{", "}");
        parentheses += nesting_of(word, "(", ")");
        if (parentheses == 0)
            is_open = wordlist_has("if else for while do switch", word) ||
                      (is_open && !wordlist_has("; }", word));
    }
    return braces == 0 && !is_open &&
           (first == last || !g_str_equal(spelling_at(text, first), "else"));
}

bool read_splits_statement(const Text *text, Span span)
{
    const Directive *directives = text->directives.items;
    for (int i = text_directive_at(text, span.begin); i < text_directive_at(text, span.end); i++) {
        const Directive *directive = &directives[i];
        const bool opens = directive_nesting(directive) > 0 ||
                           g_str_has_prefix(directive_word(directive, 0), "el");
        if (!opens)
            continue;
        const int end = branch_end(text, i, false);
        if (directive->words.count == 2 && g_str_equal(directive_word(directive, 1), "0"))
            i = MAX(i, end - 1); /* no build has this */
        else if (!is_whole_statements(text, directive->span.end, directives[end].span.begin))
            return true;
    }
    return false;
}
