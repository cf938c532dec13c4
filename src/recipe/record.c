/* Writing a tuned result into a recipe's text. */
#include "recipe/session.h"

#include <string.h>

static const char record_start[] = "-- What tuning chose. whet rewrites this block.";
static const char options_start[] = "-- Tuned under: ";

const char *recipe_quote(Arena *arena, const char *text)
{
    GString *out = g_string_append_c(arena_string(arena), '"');
    for (; *text; text++) {
        if (*text == '"' || *text == '\\')
            g_string_append_printf(out, "\\%c", *text);
        else if (g_ascii_iscntrl(*text))
            g_string_append_printf(out, "\\%03d", *text);
        else
            g_string_append_c(out, *text);
    }
    return g_string_append_c(out, '"')->str;
}

static const char *literal(Arena *arena, const char *value)
{
    bool is_plain = g_regex_match_simple("^(true|false|0|-?[1-9][0-9]{0,14})\\z", value, 0, 0);
    return is_plain ? value : recipe_quote(arena, value);
}

/* The bytes to replace: an earlier record, else none after whet.version, else none at the top. */
static Span record_place(const Source *source)
{
    g_autofree char *escaped = g_regex_escape_string(record_start, -1);
    g_autofree char *record = g_strdup_printf("^%s\\r?\\n(.*\\n)*?\\}\\)\\r?\\n", escaped);
    const char *patterns[] = {
        record, "^(\\xef\\xbb\\xbf)?whet\\.version\\(\\d+\\)[ \\t]*(--[^[].*)?\\r?\\n\\K"};
    int top = source_mark_size(source->text);
    Span place = {source, top, top};
    for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++) {
        g_autoptr(GRegex) regex =
            g_regex_new(patterns[i], G_REGEX_MULTILINE | G_REGEX_RAW | G_REGEX_NEWLINE_LF, 0, NULL);
        g_autoptr(GMatchInfo) match = NULL;
        if (g_regex_match(regex, source->text, 0, &match)) {
            g_match_info_fetch_pos(match, 0, &place.begin, &place.end);
            break;
        }
    }
    return place;
}

const char *recipe_record(Arena *arena, const Recipe *recipe, const Settings *settings,
                          const StringList *not_kept, const char *options)
{
    const Source *source = recipe->source;
    const char *newline = source_newline(source);
    Span place = record_place(source);
    GString *out = g_string_append_len(arena_string(arena), source->text, place.begin);
    bool is_new = place.begin == place.end && place.begin > 3;
    g_string_append_printf(out, "%s%s%s", is_new ? newline : "", record_start, newline);
    if (options && !strpbrk(options, "\r\n"))
        g_string_append_printf(out, "%s%s%s", options_start, options, newline);
    g_string_append_printf(out, "whet.defaults({%s", newline);
    for (int i = 0; i < settings->count; i++)
        g_string_append_printf(out, "  [%s] = %s,%s", recipe_quote(arena, settings->items[i].name),
                               literal(arena, settings->items[i].value), newline);
    for (int i = 0; not_kept && i < not_kept->count; i++) {
        const char *name = arena_printf(arena, "%s.enabled", not_kept->items[i]);
        g_string_append_printf(out, "  [%s] = false,%s", recipe_quote(arena, name), newline);
    }
    g_string_append_printf(out, "})%s%s", newline, source->text + place.end);
    return out->str;
}

const char *recipe_options(Arena *arena, const Recipe *recipe)
{
    const char *line = strstr(span_text(arena, record_place(recipe->source)), options_start);
    if (!line)
        return NULL;
    line += strlen(options_start);
    return arena_strndup(arena, line, strcspn(line, "\r\n"));
}
