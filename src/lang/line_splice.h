/* Replacing whole lines of a file. */
#ifndef WHET_LANG_LINE_SPLICE_H
#define WHET_LANG_LINE_SPLICE_H

#include "base/source.h"

/* New lines in place of old ones; either may be none. */
typedef struct {
    int begin, end;
    const char *text;
    int at; /* set by splices_apply: where the new lines start */
} LineSplice;

typedef VECTOR(LineSplice) LineSplices;

/* They may come in any order, but must not overlap; at one place, insertions keep their order and
 * come first. A file that does not end with a line ending stays so. */
const Source *splices_apply(Arena *arena, const Source *source, LineSplices *splices);

/* After that: where an offset of the old text has gone, and where one of the new text came from.
 * Neither may be in a splice. */
int splices_forward(const LineSplices *splices, int offset);
int splices_back(const LineSplices *splices, int offset);

/* Puts blanks before each line that is not empty. */
const char *splices_indent(Arena *arena, const char *indent, const char *lines);

#endif
