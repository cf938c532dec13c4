/* Inclusive time: what some lines take, with all that they call. */
#include "profile/hot/inclusive.h"

#include <string.h>

static bool passes_through(const CallPath *path, const char *file, int first, int last)
{
    for (int i = 0; i < path->lines.count; i++) {
        const HotLine *at = &path->lines.items[i];
        if (first <= at->line && at->line <= last && strcmp(at->path, file) == 0)
            return true;
    }
    return false;
}

double inclusive_share(const CallPaths *paths, Span span)
{
    if (!span.source)
        return 0;
    const int first = span_line(span), last = span_last_line(span);
    double share = 0;
    for (int i = 0; i < paths->count; i++)
        if (passes_through(&paths->items[i], span.source->path, first, last))
            share += paths->items[i].share;
    return MIN(share, 1);
}
