/* Searching and skipping in a logical line. */
#include "lang/fortran/read/logical_line.h"

#include <string.h>

bool line_is_name_letter(char letter)
{
    return g_ascii_isalnum(letter) || letter == '_' || letter == '$';
}

const char *line_skip_name(const char *text)
{
    if (g_ascii_isalpha(*text))
        while (line_is_name_letter(*text))
            text++;
    return text;
}

const char *line_skip_digits(const char *text)
{
    while (g_ascii_isdigit(*text))
        text++;
    return text;
}

const char *line_find(const char *text, const char *letters)
{
    for (int depth = 0; *text; text++) {
        if (depth == 0 && strchr(letters, *text))
            break;
        depth += *text == '(' || *text == '[';
        if ((*text == ')' || *text == ']') && depth-- == 0)
            break;
    }
    return text;
}

const char *line_skip_group(const char *text)
{
    if (*text != '(' && *text != '[')
        return text;
    text = line_find(text + 1, "");
    return *text ? text + 1 : text;
}

const char *line_after(const char *text, const char *prefix)
{
    size_t length = strlen(prefix);
    return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

int line_word_length(const char *text, const char *words)
{
    while (*words) {
        size_t length = strcspn(words, " ");
        if (strncmp(text, words, length) == 0)
            return (int)length;
        words += length + (words[length] == ' ');
    }
    return 0;
}

bool line_starts_with_any(const char *text, const char *words)
{
    return line_word_length(text, words) > 0;
}

const char *line_assignment(const char *text)
{
    const char *at = line_skip_name(text);
    if (at == text)
        return NULL;
    while (*at == '(' || *at == '[' || *at == '%')
        at = *at == '%' ? line_skip_name(at + 1) : line_skip_group(at);
    return *at == '=' && *line_find(at, ",") != ',' ? at : NULL;
}

const char *line_keywords(const LogicalLine *line)
{
    const char *text = line->text + line->start;
    return line->kind == LINE_CODE && !line_assignment(text) ? text : "";
}

bool line_is_unexecuted(const LogicalLine *line)
{
    return line_starts_with_any(line_keywords(line), "format( data namelist");
}

static bool is_blank(Glyph glyph)
{
    return !glyph.is_literal && g_ascii_isspace(glyph.letter);
}

void line_set_text(Arena *arena, LogicalLine *line, const GlyphList *glyphs)
{
    char *text = ARENA_ARRAY(arena, char, glyphs->count + 1);
    Glyph *kept = ARENA_ARRAY(arena, Glyph, glyphs->count + 1);
    g_autofree int *moved = g_new(int, (gsize)glyphs->count + 1);
    int length = 0;
    for (int i = 0; i < glyphs->count; i++) {
        Glyph glyph = glyphs->items[i];
        moved[i] = length;
        if (is_blank(glyph))
            continue;
        text[length] = glyph.is_literal ? '"' : !glyph.letter ? '?' : g_ascii_tolower(glyph.letter);
        kept[length++] = glyph;
    }
    moved[glyphs->count] = length;
    for (int i = 0; i < line->macros.count; i++) {
        line->macros.items[i].begin = moved[line->macros.items[i].begin];
        line->macros.items[i].end = moved[line->macros.items[i].end];
    }
    line->text = text;
    line->glyphs = kept;
    line->length = length;
    const char *colon = line_skip_name(text);
    line->start = colon > text && colon[0] == ':' && colon[1] != ':' ? (int)(colon - text) + 1 : 0;
}

int scanned_find(const ScannedFile *scanned, int offset)
{
    int low = 0, high = scanned->lines.count;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (scanned->lines.items[middle].span.end > offset)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

void scanned_append_text(const ScannedFile *scanned, Span span, GString *out)
{
    int index = scanned_find(scanned, span.begin);
    if (index == scanned->lines.count)
        return;
    const GlyphList *written = &scanned->lines.items[index].written;
    bool follows_blank = false;
    for (int i = 0; i < written->count && written->items[i].at < span.end; i++) {
        Glyph glyph = written->items[i];
        if (glyph.at < span.begin || (follows_blank && is_blank(glyph)))
            continue;
        follows_blank = is_blank(glyph);
        g_string_append_c(out, follows_blank         ? ' '
                               : glyph.letter == ' ' ? KEPT_BLANK
                                                     : glyph.letter);
    }
}
