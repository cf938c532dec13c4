/* What the reader leaves for the printer. */
#ifndef WHET_LANG_FORTRAN_DETAILS_H
#define WHET_LANG_FORTRAN_DETAILS_H

#include "lang/fortran/read/scope.h"

/* How a statement with others in it was written. */
typedef struct {
    const Stmt *as_read;
    const char *name;
    int label;          /* that ends a DO loop */
    bool must_reprint;  /* its text cannot be kept if anything in it changes */
    int attached;       /* 1 + the child that has no lines of its own, such as an ELSE IF; or 0 */
    const Stmt *masked; /* of a WHERE or a FORALL; see fortran.h */
} Construct;

/* Where a type was spelt. */
typedef struct {
    Scope *scope;
    const char *kind; /* as written, or NULL; of a derived type, its name in lower case */
} Spelling;

typedef struct {
    const ScannedFile *scanned;
    GHashTable *constructs;    /* by construct_key */
    GHashTable *spellings;     /* by the address of a type's spelling */
    GHashTable *allocatables;  /* the set of their types, each of which is one entity's own */
    GHashTable *assumed_sizes; /* likewise */
} UnitDetails;

typedef struct {
    Scope *scope;
    int declarations_at;   /* where new ones go */
    int declarations_like; /* a statement to indent them like */
    bool is_upper_case;
    bool needs_block; /* new variables must be local to the code that uses them */
} RoutineDetails;

static inline void *construct_key(const Stmt *stmt)
{
    return GSIZE_TO_POINTER((gsize)stmt->span.begin * (STMT_OPAQUE + 1) + stmt->kind);
}

#endif
