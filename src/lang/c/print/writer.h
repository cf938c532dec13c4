/* Lays out lines of C in the manner of the file that they go into. */
#ifndef WHET_LANG_C_PRINT_WRITER_H
#define WHET_LANG_C_PRINT_WRITER_H

#include "lang/c/print/marks.h"

/* A blank at which a line may be broken; the shallower the better. */
typedef struct {
    int offset, depth;
} Break;

enum { BREAK_ALWAYS = -1 };

typedef struct {
    Arena *arena;
    GString *out;
    const char *newline;
    int step;       /* columns a level */
    bool uses_tabs; /* to indent */
    bool never_wraps;
    int indent;      /* of new lines, in columns */
    int shift;       /* how far to move the lines of copied text */
    bool is_fresh;   /* the next line starts right here */
    bool must_break; /* the line ends in a comment or a directive */
    VECTOR(Break) breaks;
    Marks *marks;         /* may be NULL */
    const Routine *owner; /* of new marks */
    GHashTable *respelt;  /* RoutineDetails.respelt; may be NULL */
} Writer;

/* Takes the indentation from the lines of `sample`, which may be nowhere. */
void writer_imitate(Writer *writer, Span sample);

void writer_put(Writer *writer, const char *text);
void writer_blank(Writer *writer, int depth);

/* Marks what was written since marks_ink gave `begin`. */
void writer_mark(Writer *writer, MarkKind kind, int begin, const void *key, const Type *type);

/* Writes a name, or what the output check has put in its place. */
void writer_name(Writer *writer, const void *key, const char *name);

/* Wraps the line so far. */
void writer_finish(Writer *writer);

/* Starts a line; writer_own_line does so even where a fresh one would follow other code. */
void writer_line(Writer *writer);
void writer_own_line(Writer *writer);

/* Copies the user's text, with its lines moved by the writer's shift. */
void writer_copy(Writer *writer, Span span);

/* The same, moved so that its first line's indentation becomes the current one. */
void writer_copy_moved(Writer *writer, Span span);

/* Of the line being written, in columns. */
int writer_indentation(const Writer *writer);

/* Whether the last line that is not blank is a directive. */
bool writer_follows_directive(const Writer *writer);

/* The last character that is not blank. */
char writer_last(const Writer *writer);

/* Removes the blanks and line ends at the end of the output. */
void writer_trim(Writer *writer);

#endif
