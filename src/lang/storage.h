/* The statements that take and free heap storage for a variable, in their plainest forms. */
#ifndef WHET_LANG_STORAGE_H
#define WHET_LANG_STORAGE_H

#include "il/unit.h"

typedef enum {
    STORAGE_NONE,
    STORAGE_TAKES,  /* p = malloc(n), ALLOCATE: the elements have no values yet */
    STORAGE_FREES,  /* free(p), DEALLOCATE */
    STORAGE_FILLED, /* declares a std::vector of equal numbers, which is never resized */
    STORAGE_EMPTY,  /* declares a std::vector without elements */
} StorageKind;

typedef struct {
    StorageKind kind;
    SymbolList owners;
    ExprList inputs;   /* all else that the statement depends on */
    const Expr *first; /* with STORAGE_FILLED: the first element */
    const Expr *size;  /* likewise: how many there are */
    const Stmt *reset; /* with STORAGE_EMPTY: makes it empty again */
} Storage;

/* What a statement does. `scope` holds it, and the uses of what it declares. */
Storage storage_of(const Unit *unit, const Stmt *scope, const Stmt *stmt);

#endif
