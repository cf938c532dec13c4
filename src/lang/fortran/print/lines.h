/* Writes statements as lines in either source form. Each starts a line, and leaves it open. */
#ifndef WHET_LANG_FORTRAN_PRINT_LINES_H
#define WHET_LANG_FORTRAN_PRINT_LINES_H

#include "lang/fortran/read/logical_line.h"

typedef struct {
    GString *out;
    const ScannedFile *scanned;
    int indent;         /* the column, from 0, at which statements start */
    bool is_upper_case; /* of sentinels */
} Lines;

/* Ends the open line unless it is blank. */
void lines_break(Lines *lines);

/* `label` may be NULL. */
void lines_statement(Lines *lines, const char *label, const char *text);

/* `sentinel` is in lower case, such as "!$omp". */
void lines_directive(Lines *lines, const char *sentinel, const char *text);

/* Words of whet's own, and a comment of the user's. */
void lines_note(Lines *lines, const char *text);
void lines_comment(Lines *lines, Span comment);

/* Copies the physical lines of a logical line as they stand, with or without its label. */
void lines_copy(Lines *lines, const LogicalLine *line, bool with_label);

/* The column of a place in the source, from 0. */
int lines_column(const ScannedFile *scanned, int offset);

/* Before something takes the place of a statement: finishes the code that is left on its line. */
void lines_open_edit(Lines *lines);

/* After that: makes the rest of the statement's last line fit. Returns where copying goes on. */
int lines_close_edit(Lines *lines, int offset);

#endif
