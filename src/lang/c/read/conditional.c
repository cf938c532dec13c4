/* The condition under which the #if lines between two statements decide as they do in this build.
 */
#include "lang/c/read/reader.h"

#include "il/conditional.h"

static bool is_taken(const Text *text, const Directive *opening)
{
    for (int i = 0; i < text->skipped.count; i++)
        if (text->skipped.items[i].begin <= opening->span.end &&
            opening->span.end + 2 < text->skipped.items[i].end)
            return false;
    return true;
}

static void add_test(const Text *text, const Directive *directive, GString *condition)
{
    static const char noise[] = "^\\s*#\\s*\\w+|\\\\\\r?\\n|/\\*.*?\\*/|//[^\\n]*";
    g_autoptr(GRegex) regex = g_regex_new(noise, G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
    g_autofree char *test = g_regex_replace_literal(
        regex, span_text(text->clang->arena, directive->span), -1, 0, " ", 0, NULL);
    const char *keyword = directive_word(directive, 0);
    const bool is_negated = is_taken(text, directive) == g_str_has_suffix(keyword, "ndef");
    g_string_append_printf(condition, "%s%s%s(%s)", condition->len ? " && " : "",
                           is_negated ? "!" : "", g_str_has_suffix(keyword, "def") ? "defined" : "",
                           g_strstrip(test));
}

/* The tests are repeated above the loop, where the macros must be the same. */
static bool changes_macros(const Reader *reader)
{
    const Text *text = reader->text;
    const Span routine = text_extent(text, reader->current.cursor);
    for (int i = text_directive_at(text, routine.begin); i < text_directive_at(text, routine.end);
         i++) {
        const Directive *directive = &text->directives.items[i];
        const char *keyword = directive_word(directive, 0);
        if (g_str_equal(keyword, "define") || g_str_equal(keyword, "undef") ||
            g_str_equal(keyword, "include") || directive_has(directive, "pop_macro") ||
            directive_has(directive, "__LINE__") || directive_has(directive, "__COUNTER__"))
            return true;
    }
    return false;
}

const Expr *read_build_condition(Reader *reader, Span span)
{
    enum { COMPILING, SEEKING_BRANCH, PAST_BRANCH } state = COMPILING;
    const Text *text = reader->text;
    GString *condition = arena_string(reader->clang->arena);
    int depth = 0; /* of the groups inside one that is skipped */
    for (int i = text_directive_at(text, span.begin); i < text_directive_at(text, span.end); i++) {
        const Directive *directive = &text->directives.items[i];
        const int nesting = directive_nesting(directive);
        const char *keyword = directive_word(directive, 0);
        const bool is_branch = g_str_has_prefix(keyword, "el");
        if (state == COMPILING && nesting == 0 && !is_branch)
            return NULL;
        if (state != COMPILING && (depth > 0 || nesting > 0)) {
            depth += nesting;
        } else if (nesting < 0 || (state == SEEKING_BRANCH && g_str_equal(keyword, "else"))) {
            state = COMPILING;
        } else if (is_branch && state != SEEKING_BRANCH) {
            state = PAST_BRANCH;
        } else if (is_branch || nesting > 0) {
            add_test(text, directive, condition);
            state = is_taken(text, directive) ? COMPILING : SEEKING_BRANCH;
        }
    }
    return reader->details->is_literal || state != COMPILING || changes_macros(reader)
               ? NULL
               : conditional_new(reader->arena, condition->str);
}
