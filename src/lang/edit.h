/* Where a changed tree differs from the user's text. For printers. */
#ifndef WHET_LANG_EDIT_H
#define WHET_LANG_EDIT_H

#include "il/unit.h"

enum { TAB_STOP = 8 };

/* The children that have a place, in the order of the text. To print a TEXT_SHELL statement, copy
 * its span and print each of these at its place; the place of a TEXT_GENERATED one is an edit. */
StmtList edit_children(Arena *arena, const Stmt *shell);

/* The column that follows a character. Columns count from 0. */
int edit_next_column(int column, char character);

/* The indentation of the line that holds an offset, in columns. */
int edit_indentation(const Source *source, int offset);

#endif
