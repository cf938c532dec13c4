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

/* Where the compiler calls vector routines, once it has been asked. */
typedef struct {
    bool is_asked, is_known;
    GHashTable *lines; /* the set of the logical lines with such calls */
    GHashTable *calls; /* the set of texts that each name a routine and give its logical line */
} VectorCalls;

typedef struct {
    const ScannedFile *scanned;
    ReadOptions options;
    const char *path;         /* absolute */
    StringList module_files;  /* those that were read, each after those that it uses */
    VECTOR(Scope *) routines; /* those of included files too */
    GHashTable *line_scopes;  /* the scope that each logical line was read in */
    VectorCalls *vector_calls;
    GHashTable *constructs;    /* by construct_key */
    GHashTable *spellings;     /* by the address of a type's spelling */
    GHashTable *allocatables;  /* the set of their types, each of which is one entity's own */
    GHashTable *assumed_sizes; /* likewise */
} UnitDetails;

/* The intrinsic functions and modules' entities that new code uses but the routine cannot name. A
 * BLOCK around that code brings them in. The output check adds to them, for all forks. */
typedef struct {
    Arena *arena;
    SymbolList symbols;
} Repairs;

typedef struct {
    Scope *scope;
    int declarations_at;   /* where new ones go */
    int declarations_like; /* a statement to indent them like */
    bool is_upper_case;
    bool needs_block; /* new variables must be local to the code that uses them */
    Repairs *repairs;
} RoutineDetails;

/* The innermost scope at one of a routine's logical lines. */
static inline Scope *details_scope_at(const UnitDetails *details, Scope *routine,
                                      const LogicalLine *line)
{
    Scope *scope = g_hash_table_lookup(details->line_scopes, line);
    return scope ? scope : routine;
}

static inline void *construct_key(const Stmt *stmt)
{
    return GSIZE_TO_POINTER((gsize)stmt->span.begin * (STMT_OPAQUE + 1) + stmt->kind);
}

#endif
