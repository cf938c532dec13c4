/* Where a changed tree differs from the user's text. For printers. */
#ifndef WHET_LANG_EDIT_H
#define WHET_LANG_EDIT_H

#include "il/unit.h"

/* The user's text that a statement stands for in its parent's. Nowhere if it has none of its own,
 * as one of several declarators has not. */
Span edit_place(const Stmt *stmt);

/* The children that have a place, in the order of the text. To print a TEXT_SHELL statement, copy
 * its span and print each of these at its place; the place of a TEXT_GENERATED one is an edit. */
StmtList edit_children(Arena *arena, const Stmt *shell);

/* The indentation of the line that holds an offset, in columns, with tab stops every 8. */
int edit_indentation(const Source *source, int offset);

#endif
