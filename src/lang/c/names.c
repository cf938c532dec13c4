/* The tree holds no macro's or type's declaration, so they are sought in the text from the start of
 * one routine to the end of the other. An #undef there may change any macro that a name leads to.
 */
#include "lang/c/names.h"

bool c_name_carries(const Unit *unit, const Routine *from, const Routine *to, const char *name)
{
    static const char *const placed[] = {"__LINE__",     "__COUNTER__",         "__func__",
                                         "__FUNCTION__", "__PRETTY_FUNCTION__", NULL};
    if (g_strv_contains(placed, name) || from->span.source != to->span.source)
        return false;
    const Span both = span_join(from->span, to->span);
    g_autofree char *pattern = g_strdup_printf(
        "#\\s*(undef|define\\s+%s)\\b|\\btypedef\\b[^;]*\\b%s\\s*[;,[]|\\busing\\s+%s\\s*=", name,
        name, name);
    return !g_regex_match_simple(pattern, span_text(unit->arena, both), G_REGEX_RAW, 0);
}
