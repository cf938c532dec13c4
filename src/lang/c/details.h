/* What the reader of C and C++ leaves for the printer. */
#ifndef WHET_LANG_C_DETAILS_H
#define WHET_LANG_C_DETAILS_H

#include "il/unit.h"

typedef struct {
    bool is_cpp;
    bool is_c89;
    /* Statements without text of their own, as they were read: the parts of a macro call, of a
     * `for` header or of a declaration of several names. They are TEXT_GENERATED. */
    GHashTable *loose;
    GHashTable *opaque;  /* by offset: the opaque statement that starts there, as it was read */
    GHashTable *pragmas; /* by offset: the Span of the directives bound to the statement there */
} UnitDetails;

typedef struct {
    const Stmt *body; /* as it was read */
    /* Which of the library's names the routine can use. */
    bool has_malloc, has_size_t, has_uintptr_t;
} RoutineDetails;

#endif
