/* The nearest match for a misspelt name. */
#include "base/suggest.h"

#include <limits.h>
#include <string.h>

enum { LONGEST_WORD = 80, SHORTEST_PREFIX = 3 };

static bool same_letter(char a, char b)
{
    return g_ascii_tolower(a == '_' ? '-' : a) == g_ascii_tolower(b == '_' ? '-' : b);
}

/* Insertions, deletions, substitutions and swaps of neighbours that turn a into b. */
static int distance(const char *a, int rows, const char *b, int columns)
{
    int cost[LONGEST_WORD + 1][LONGEST_WORD + 1] = {{0}};
    for (int i = 0; i <= rows; i++)
        cost[i][0] = i;
    for (int j = 0; j <= columns; j++)
        cost[0][j] = j;
    for (int i = 1; i <= rows; i++) {
        for (int j = 1; j <= columns; j++) {
            int best = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
            best = MIN(best, cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1]))
                best = MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    }
    return cost[rows][columns];
}

/* Lower is nearer; INT_MAX is too far. A shared beginning ranks behind every small slip. */
static int remoteness(const char *word, const char *candidate)
{
    if (strlen(word) > LONGEST_WORD || strlen(candidate) > LONGEST_WORD)
        return INT_MAX;
    int length = (int)strlen(word), other = (int)strlen(candidate);
    int edits = distance(word, length, candidate, other);
    if (edits <= (MAX(length, other) + 1) / 3)
        return edits;
    int shared = MIN(length, other);
    if (shared >= SHORTEST_PREFIX && g_ascii_strncasecmp(word, candidate, (size_t)shared) == 0)
        return LONGEST_WORD + edits;
    return INT_MAX;
}

const char *suggest_nearest(const char *word, const StringList *candidates)
{
    const char *nearest = NULL;
    int least = INT_MAX;
    for (int i = 0; i < candidates->count; i++) {
        int own = remoteness(word, candidates->items[i]);
        if (own < least) {
            least = own;
            nearest = candidates->items[i];
        }
    }
    return nearest;
}

const char *suggest_hint(Arena *arena, const char *word, const StringList *candidates)
{
    const char *nearest = suggest_nearest(word, candidates);
    return nearest ? arena_printf(arena, "; did you mean '%s'?", nearest) : "";
}

const char *suggest_or_list(Arena *arena, const char *word, const StringList *candidates)
{
    if (candidates->count == 0)
        return "; there are none";
    if (suggest_nearest(word, candidates))
        return suggest_hint(arena, word, candidates);
    GString *text = arena_string(arena);
    g_string_append(text, candidates->count == 1 ? "; there is " : "; there are ");
    for (int i = 0; i < candidates->count; i++)
        g_string_append_printf(text, "%s%s", i ? ", " : "", candidates->items[i]);
    return text->str;
}
