/* Making any text safe inside CSV and DOT. */
#include "report/quote.h"

#include <string.h>

void quote_csv(GString *out, const char *text)
{
    g_autoptr(GString) cell = g_string_new(text);
    g_string_replace(cell, "\"", "\"\"", 0);
    g_string_append_printf(out, "\"%s%s\"", *text && strchr("=+-@\t\r", *text) ? "'" : "",
                           cell->str);
}

const char *quote_dot(Arena *arena, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *out = g_string_append(arena_string(arena), valid);
    g_string_replace(out, "\\", "\\\\", 0);
    g_string_replace(out, "\"", "\\\"", 0);
    g_string_replace(out, "&", "&amp;", 0);
    return out->str;
}
