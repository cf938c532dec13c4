/* The text of the pragma on a statement. */
#include "lang/c/pragma.h"

#include "lang/c/details.h"

static char *replace_all(const char *text, const char *pattern, const char *replacement)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    return g_regex_replace(regex, text, -1, 0, replacement, 0, NULL);
}

const char *pragma_text(const Unit *unit, const Stmt *stmt)
{
    static const char alone[] = "^(#\\s*if(?:def\\s+_OPENMP|\\s+defined[\\s(]+_OPENMP[\\s)]*)\\s*)?"
                                "#\\s*pragma\\s+([^\\r\\n]*)(?(1)\\s*#\\s*endif)\\s*$";
    const UnitDetails *details = unit->details;
    const Span *span =
        stmt->is_directed && stmt->span.source
            ? g_hash_table_lookup(details->pragmas, GINT_TO_POINTER(stmt->span.begin))
            : NULL;
    if (!span)
        return NULL;
    g_autofree char *joined = replace_all(span_text(unit->arena, *span), "\\\\\\r?\\n", "");
    g_autofree char *bare = replace_all(joined, "//.*|/\\*(?s:.*?)\\*/", " ");
    g_autoptr(GRegex) regex = g_regex_new(alone, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, bare, 0, &match)
               ? arena_defer(unit->arena, g_match_info_fetch(match, 2), g_free)
               : "";
}
