/* Finding a nest by its lines and its fingerprint. */
#ifndef WHET_RECIPE_SELECT_H
#define WHET_RECIPE_SELECT_H

#include "il/unit.h"

typedef struct {
    const char *routine;     /* NULL: any */
    int line, last_line;     /* a last_line of 0: the one statement that starts on line */
    const char *fingerprint; /* may be NULL */
} Wanted;

typedef enum { FOUND_NOTHING, FOUND_CHANGED, FOUND_SAME } Found;

/* A run of sibling statements. */
typedef struct {
    Found found;
    Site parent;
    int first, count;
    Span span;
} Selection;

/* The run with the fingerprint that lies nearest to the line, wherever it has moved; else the run
 * on those lines; else the only nest of about that length in the routine. It changes nothing. */
Selection select_run(Unit *unit, const Wanted *wanted);

/* The outermost run that lies within some text. Its count is 0 if there is none. */
Selection select_within(Unit *unit, Span text);

/* Makes one statement of a selection. */
Site select_group(const Selection *selection);

/* The user's text that a statement is, or stands in for. */
Span select_text(const Stmt *stmt);

#endif
