/* Aiming a pass at some of the code. Lines are those of the file as it was read. */
#ifndef WHET_DRIVER_FILTER_H
#define WHET_DRIVER_FILTER_H

#include "il/unit.h"

/* All zeroes lets everything through. */
typedef struct {
    const char *routine;
    int line;          /* the statement starts there */
    const char *label; /* it has this label or construct name */
    int around;        /* it holds a statement that starts on this line */
    const char *loop;  /* it is a loop whose counter has this name */
} PassFilter;

bool filter_admits_routine(const PassFilter *filter, const Unit *unit, const Routine *routine);

/* All but `routine`. A sequence goes by its first statement, except for `around`. */
bool filter_admits(const PassFilter *filter, const Unit *unit, const Stmt *stmt);

/* Whether it asks more than the routine's name. */
bool filter_picks_statements(const PassFilter *filter);

/* Whether it names one place, so that a pass may enter finished code to get there. */
bool filter_is_aimed(const PassFilter *filter);

/* The end of a sentence, such as " in 'f' on line 3"; "" if it is empty. */
const char *filter_describe(Arena *arena, const PassFilter *filter);

#endif
