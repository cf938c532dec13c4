/* Making any text safe inside CSV and DOT. */
#ifndef WHET_REPORT_QUOTE_H
#define WHET_REPORT_QUOTE_H

#include "base/arena.h"

/* Appends a cell in quotes, with a ' before what a spreadsheet would take for a formula. */
void quote_csv(GString *out, const char *text);

/* What goes between a DOT string's quotes to show the text literally. It need not be UTF-8. */
const char *quote_dot(Arena *arena, const char *text);

#endif
