/* Inclusive time: what some lines take, with all that they call. */
#include "profile/hot/inclusive.h"

#include <string.h>

typedef struct {
    const char *path; /* NULL for a span that is nowhere */
    int first, last;
} Lines;

static Lines lines_of(Span span)
{
    return span.source ? (Lines){span.source->path, span_line(span), span_last_line(span)}
                       : (Lines){0};
}

/* The innermost frame that is on the lines, or -1. */
static int frame_on(const CallPath *path, Lines lines)
{
    for (int i = 0; lines.path && i < path->lines.count; i++) {
        const HotLine *at = &path->lines.items[i];
        if (lines.first <= at->line && at->line <= lines.last && strcmp(at->path, lines.path) == 0)
            return i;
    }
    return -1;
}

const HotLine *inclusive_line_in(const CallPath *path, Span span)
{
    const int frame = frame_on(path, lines_of(span));
    return frame < 0 ? NULL : &path->lines.items[frame];
}

double inclusive_share_of_both(const CallPaths *paths, Span a, Span b)
{
    const Lines one = lines_of(a), other = lines_of(b);
    double share = 0;
    for (int i = 0; i < paths->count; i++)
        if (frame_on(&paths->items[i], one) >= 0 && frame_on(&paths->items[i], other) >= 0)
            share += paths->items[i].share;
    return MIN(share, 1);
}

double inclusive_share(const CallPaths *paths, Span span)
{
    return inclusive_share_of_both(paths, span, span);
}

bool inclusive_calls(const CallPaths *paths, Span caller, Span callee)
{
    const Lines above = lines_of(caller), below = lines_of(callee);
    for (int i = 0; i < paths->count; i++) {
        const int frame = frame_on(&paths->items[i], below);
        if (frame >= 0 && frame_on(&paths->items[i], above) > frame)
            return true;
    }
    return false;
}
