/* A file's bytes, and positions in them. */
#ifndef WHET_BASE_SOURCE_H
#define WHET_BASE_SOURCE_H

#include "base/arena.h"

typedef struct {
    const char *path; /* as the user gave it */
    const char *text; /* the bytes as saved, in any encoding, and then a NUL */
    int size;
    VECTOR(int) line_starts;
} Source;

/* The bytes [begin, end) of a source. All zeroes means nowhere. */
typedef struct {
    const Source *source;
    int begin, end;
} Span;

typedef VECTOR(Span) SpanList;

enum { SOURCE_MAX_BYTES = 64 * 1024 * 1024 };

/* Copies path and text. */
const Source *source_new(Arena *arena, const char *path, const char *text, int size);

/* Returns NULL, with the cause in *problem, for a file that is unreadable, too large or not text.
 */
const Source *source_load(Arena *arena, const char *path, const char **problem);

/* The bytes of the byte-order mark that a text starts with; 0 if it has none. */
int source_mark_size(const char *text);

/* Lines and columns count from 1; columns count bytes. */
int source_line(const Source *source, int offset);
int source_column(const Source *source, int offset);

/* A line without its line ending. */
Span source_line_span(const Source *source, int line);

/* The file's line ending: "\r\n" or "\n". */
const char *source_newline(const Source *source);

/* Both give 0 for nowhere. */
int span_line(Span span);
int span_last_line(Span span);

char *span_text(Arena *arena, Span span);
bool span_contains(Span outer, Span inner);

/* The smallest span that holds both; nowhere adds nothing. */
Span span_join(Span a, Span b);

#endif
