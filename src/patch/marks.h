/* The comments by which a patched file says what whet did to it. The file needs nothing else to be
 * checked, refreshed or reverted. A region's code has one of two forms:
 *
 *     whet: NAME stands in for this code. ...      whet: WHAT WAS DONE
 *     if (!NAME(...)) {                            TUNED CODE, which may hold
 *     THE PLAIN CODE                                   whet: plain code
 *     }  whet: end of NAME                             THE PLAIN CODE, indented as those comments
 *     ...                                              whet: end of plain code
 *     whet: start of NAME: WHAT WAS DONE           whet: end of NAME
 *       FIELDS                                     ...
 *     THE TUNED ROUTINE  whet: end of NAME         whet: record of NAME
 *                                                    FIELDS
 *
 * A blank line of whet's stands above the fields. Anything else that it adds is one statement with
 * "whet: added for NAMES" behind it, or lies between "start of lines for NAMES" and "end of lines".
 */
#ifndef WHET_PATCH_MARKS_H
#define WHET_PATCH_MARKS_H

#include "lang/tokens.h"

#define MARK_STANDS_IN " stands in for this code."
#define MARK_PLAIN "plain code"
#define MARK_RECORD "record of "
#define MARK_LINES "lines for "

/* A file that tuned code was made from, by its path from the patched file's folder. */
typedef struct {
    const char *path, *digest;
} UsedFile;

typedef VECTOR(UsedFile) UsedFiles;

/* What the fields say. Texts may be NULL. */
typedef struct {
    const char *steps;    /* a pass list, whose lines count from the plain code's first */
    const char *options;  /* that say how to build and run the program, as shell words */
    const char *root;     /* the folder that those are meant for, from the file's own */
    const char *original; /* the plain code, where the file has it nowhere else */
    const char *plain, *context, *tuned; /* digests; see digest.h */
    UsedFiles used;                      /* other files that `context` leaves out */
    UsedFiles added;                     /* new files that the tuned code calls */
    bool
        has_copies; /* the tuned code has several versions, so an edit may miss the one that runs */
} HunkRecord;

/* What whet made of one region. All spans are whole lines. */
typedef struct {
    const char *name;
    bool is_outlined;
    Span comment;       /* its first, which is not a whole line */
    Span place;         /* in the user's routine, with the comments; nowhere if that is gone */
    Span plain;         /* nowhere if the record has it instead */
    const char *indent; /* that each line of that has gained */
    Span fields;        /* with the blank line, and with the tuned routine if there is one */
    HunkRecord record;
} Hunk;

typedef struct {
    Span lines;
    StringList owners; /* it goes with the last of these hunks */
} Addition;

typedef struct {
    Tokens tokens;
    VECTOR(Hunk) hunks; /* in the order of the text */
    VECTOR(Addition) additions;
    const char *damage; /* what is wrong with the comments, at `damaged`; else NULL */
    Span damaged;
} PatchMarks;

/* A quick test, by which most files need no scan. */
bool marks_may_be_in(const char *text);

PatchMarks marks_scan(Arena *arena, const Source *source);

/* NULL if there is none of that name. */
const Hunk *marks_find(const PatchMarks *marks, const char *name);

/* The whole lines that hold some text, with the last one's line ending. */
Span marks_lines(Span span);

/* The blanks that start the line which holds an offset. */
const char *marks_indent(Arena *arena, const Source *source, int offset);

/* fields.c */

/* Appends one of whet's comments as lines of their own, and behind the last line of `out`. */
void marks_write(const Tokens *file, const char *indent, const char *words, GString *out);
void marks_write_behind(const Tokens *file, const char *words, GString *out);

/* Appends a blank line and the comment that starts with `heading`. */
void marks_write_record(Arena *arena, const Tokens *file, const char *indent, const char *heading,
                        const HunkRecord *record, GString *out);

/* Reads the comment at `lines`, and extends those over all of it. Returns a problem. */
const char *marks_read_record(Arena *arena, const Tokens *file, Span *lines, HunkRecord *record);

#endif
