/* Aiming a pass at some of the code. */
#include "driver/filter.h"

#include <string.h>

static bool text_is(const Unit *unit, const char *text, size_t length, const char *name)
{
    return strlen(name) == length &&
           (unit->rules.ignores_case ? g_ascii_strncasecmp(text, name, length)
                                     : strncmp(text, name, length)) == 0;
}

static bool is_named(const Unit *unit, const Symbol *symbol, const char *name)
{
    return text_is(unit, symbol->name, strlen(symbol->name), name);
}

bool filter_admits_routine(const PassFilter *filter, const Unit *unit, const Routine *routine)
{
    return !filter->routine || is_named(unit, routine->symbol, filter->routine);
}

static bool is_word_letter(char c)
{
    return g_ascii_isalnum(c) || c == '_';
}

static size_t word_length(const char *text)
{
    size_t length = 0;
    while (is_word_letter(text[length]))
        length++;
    return length;
}

/* "NAME: for", or a statement number. */
static bool follows_label(const Unit *unit, Span span, const char *label)
{
    const char *start = span.source->text, *end = start + span.begin;
    bool has_colon = false;
    for (; end > start && (g_ascii_isspace(end[-1]) || end[-1] == ':'); end--)
        has_colon |= end[-1] == ':';
    const char *word = end;
    while (word > start && is_word_letter(word[-1]))
        word--;
    bool is_same_line = !memchr(end, '\n', (size_t)(start + span.begin - end));
    return (has_colon || is_same_line) && text_is(unit, word, (size_t)(end - word), label);
}

/* "NAME: do", "10 do" or "do 10". */
static bool opens_with_label(const Unit *unit, Span span, const char *label)
{
    const char *first = span.source->text + span.begin;
    first += strspn(first, " \t");
    size_t length = word_length(first);
    const char *next = first + length + strspn(first + length, " \t");
    if ((*next == ':' || g_ascii_isdigit(*first)) && text_is(unit, first, length, label))
        return true;
    return g_ascii_isdigit(*next) && text_is(unit, next, word_length(next), label);
}

/* Labels are looked for in the text as it was read, so that they survive rewriting as lines do. */
static bool has_label(const Unit *unit, Span span, const char *label)
{
    return span.source && (follows_label(unit, span, label) || opens_with_label(unit, span, label));
}

static bool holds_line(const Stmt *stmt, int line)
{
    if (stmt->kind == STMT_GUARD)
        return holds_line(stmt->as.guard.fast, line);
    if (stmt->kind != STMT_BLOCK && span_line(stmt->span) == line)
        return true;
    for (int i = 0, count = stmt_child_count(stmt); i < count; i++)
        if (holds_line(stmt_child(stmt, i), line))
            return true;
    return false;
}

bool filter_admits(const PassFilter *filter, const Unit *unit, const Stmt *stmt)
{
    const Stmt *first = stmt;
    while (first->kind == STMT_BLOCK && !first->as.block.is_scope && first->as.block.items.count)
        first = first->as.block.items.items[0];
    if (filter->line && span_line(first->span) != filter->line)
        return false;
    if (filter->label && !has_label(unit, first->span, filter->label))
        return false;
    if (filter->loop &&
        !(first->kind == STMT_LOOP && is_named(unit, first->as.loop.counter, filter->loop)))
        return false;
    return !filter->around || holds_line(stmt, filter->around);
}

bool filter_is_aimed(const PassFilter *filter)
{
    return filter->line || filter->label;
}

bool filter_picks_statements(const PassFilter *filter)
{
    return filter_is_aimed(filter) || filter->around || filter->loop;
}

const char *filter_describe(Arena *arena, const PassFilter *filter)
{
    GString *text = arena_string(arena);
    if (filter->loop)
        g_string_append_printf(text, " over '%s'", filter->loop);
    if (filter->label)
        g_string_append_printf(text, " labelled '%s'", filter->label);
    if (filter->line)
        g_string_append_printf(text, " on line %d", filter->line);
    if (filter->around)
        g_string_append_printf(text, " around line %d", filter->around);
    if (filter->routine)
        g_string_append_printf(text, " in '%s'", filter->routine);
    return text->str;
}
