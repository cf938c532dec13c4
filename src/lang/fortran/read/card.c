/* Finding one's way on a card. */
#include "lang/fortran/read/card.h"

#include <string.h>

bool card_is_name_letter(char letter)
{
    return g_ascii_isalnum(letter) || letter == '_' || letter == '$';
}

const char *card_skip_name(const char *text)
{
    if (g_ascii_isalpha(*text))
        while (card_is_name_letter(*text))
            text++;
    return text;
}

const char *card_skip_digits(const char *text)
{
    while (g_ascii_isdigit(*text))
        text++;
    return text;
}

const char *card_find(const char *text, const char *letters)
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

const char *card_skip_group(const char *text)
{
    if (*text != '(' && *text != '[')
        return text;
    text = card_find(text + 1, "");
    return *text ? text + 1 : text;
}

const char *card_after(const char *text, const char *prefix)
{
    size_t length = strlen(prefix);
    return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

int card_word_length(const char *text, const char *words)
{
    while (*words) {
        size_t length = strcspn(words, " ");
        if (strncmp(text, words, length) == 0)
            return (int)length;
        words += length + (words[length] == ' ');
    }
    return 0;
}

bool card_starts_with_any(const char *text, const char *words)
{
    return card_word_length(text, words) > 0;
}

const char *card_assignment(const char *text)
{
    const char *at = card_skip_name(text);
    if (at == text)
        return NULL;
    while (*at == '(' || *at == '[' || *at == '%')
        at = *at == '%' ? card_skip_name(at + 1) : card_skip_group(at);
    return *at == '=' && *card_find(at, ",") != ',' ? at : NULL;
}

const char *card_keywords(const Card *card)
{
    const char *text = card->text + card->start;
    return card->kind == CARD_CODE && !card_assignment(text) ? text : "";
}

bool card_is_unexecuted(const Card *card)
{
    return card_starts_with_any(card_keywords(card), "format( data namelist");
}

static bool is_blank(Glyph glyph)
{
    return !glyph.is_literal && g_ascii_isspace(glyph.letter);
}

void card_set_text(Arena *arena, Card *card, const GlyphList *glyphs)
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
    for (int i = 0; i < card->macros.count; i++) {
        card->macros.items[i].begin = moved[card->macros.items[i].begin];
        card->macros.items[i].end = moved[card->macros.items[i].end];
    }
    card->text = text;
    card->glyphs = kept;
    card->length = length;
    const char *colon = card_skip_name(text);
    card->start = colon > text && colon[0] == ':' && colon[1] != ':' ? (int)(colon - text) + 1 : 0;
}

int deck_find(const Deck *deck, int offset)
{
    int low = 0, high = deck->cards.count;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (deck->cards.items[middle].span.end > offset)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

void deck_append_text(const Deck *deck, Span span, GString *out)
{
    int index = deck_find(deck, span.begin);
    if (index == deck->cards.count)
        return;
    const GlyphList *written = &deck->cards.items[index].written;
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
