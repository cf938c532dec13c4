/* What the printer meant by its text, for the output check. */
#ifndef WHET_LANG_FORTRAN_PRINT_TRACE_H
#define WHET_LANG_FORTRAN_PRINT_TRACE_H

#include "il/unit.h"

/* Starts a comment above each printed statement. The index of its Meaning follows. */
#define TRACE_MARK "whet-statement-"

typedef struct {
    const char *key;      /* in lower case */
    const Symbol *symbol; /* NULL for an intrinsic function that the printer chose */
    bool is_declared;     /* by the printer */
} NameUse;

typedef struct {
    const Routine *routine;
    const Stmt *stmt;
    VECTOR(NameUse) names;
} Meaning;

typedef struct {
    Arena *arena;
    VECTOR(Meaning) meanings;
} Trace;

/* fortran_print, with marks in the text unless `trace` is NULL. */
void trace_print(const Unit *unit, Trace *trace, GString *out);

#endif
