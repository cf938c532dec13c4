/* A file's bytes, and positions in them. */
#include "base/source.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

const Source *source_new(Arena *arena, const char *path, const char *text, int size)
{
    Source *source = ARENA_NEW(arena, Source);
    source->path = arena_strdup(arena, path);
    source->text = arena_strndup(arena, text, (size_t)size);
    source->size = size;
    VECTOR_PUSH(arena, &source->line_starts, 0);
    for (int i = 0; i < size; i++)
        if (text[i] == '\n')
            VECTOR_PUSH(arena, &source->line_starts, i + 1);
    return source;
}

static const char *unreadable_because(Arena *arena, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return g_strerror(errno);
    if (!S_ISREG(status.st_mode))
        return "not a regular file";
    if (status.st_size > SOURCE_MAX_BYTES)
        return arena_printf(arena, "larger than the limit of %d MiB", SOURCE_MAX_BYTES >> 20);
    return NULL;
}

/* Compilers disagree on whether such a carriage return ends a line. Returns its line, or 0. */
static int line_of_lone_return(const char *text)
{
    for (int line = 1; *text; line += *text++ == '\n')
        if (text[0] == '\r' && !strchr("\r\n", text[1]))
            return line;
    return 0;
}

const Source *source_load(Arena *arena, const char *path, const char **problem)
{
    *problem = unreadable_because(arena, path);
    if (*problem)
        return NULL;
    g_autofree char *text = NULL;
    g_autoptr(GError) error = NULL;
    gsize size = 0;
    if (!g_file_get_contents(path, &text, &size, &error))
        *problem = arena_strdup(arena, error->message);
    else if (memchr(text, '\0', size))
        *problem = "holds NUL bytes, so it is binary or UTF-16; save it as UTF-8";
    else if (line_of_lone_return(text))
        *problem = arena_printf(arena,
                                "line %d ends with a carriage return alone; save the file with LF "
                                "or CRLF line ends",
                                line_of_lone_return(text));
    return *problem ? NULL : source_new(arena, path, text, (int)size);
}

int source_mark_size(const char *text)
{
    static const char mark[] = "\xef\xbb\xbf";
    return g_str_has_prefix(text, mark) ? (int)strlen(mark) : 0;
}

int source_line(const Source *source, int offset)
{
    int low = 0, high = source->line_starts.count;
    while (high - low > 1) {
        int middle = low + (high - low) / 2;
        if (source->line_starts.items[middle] <= offset)
            low = middle;
        else
            high = middle;
    }
    return low + 1;
}

int source_column(const Source *source, int offset)
{
    return offset - source->line_starts.items[source_line(source, offset) - 1] + 1;
}

Span source_line_span(const Source *source, int line)
{
    int begin = source->line_starts.items[line - 1];
    int end = line < source->line_starts.count ? source->line_starts.items[line] - 1 : source->size;
    if (end > begin && source->text[end - 1] == '\r')
        end--;
    return (Span){source, begin, end};
}

const char *source_newline(const Source *source)
{
    return source->text[source_line_span(source, 1).end] == '\r' ? "\r\n" : "\n";
}

int span_line(Span span)
{
    return span.source ? source_line(span.source, span.begin) : 0;
}

int span_last_line(Span span)
{
    return span.source ? source_line(span.source, MAX(span.begin, span.end - 1)) : 0;
}

char *span_text(Arena *arena, Span span)
{
    const char *text = span.source ? span.source->text + span.begin : "";
    return arena_strndup(arena, text, (size_t)(span.end - span.begin));
}

bool span_contains(Span outer, Span inner)
{
    return outer.source && outer.source == inner.source && outer.begin <= inner.begin &&
           inner.end <= outer.end;
}

Span span_join(Span a, Span b)
{
    if (!a.source)
        return b;
    if (a.source != b.source)
        return a;
    return (Span){a.source, MIN(a.begin, b.begin), MAX(a.end, b.end)};
}
