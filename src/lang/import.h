/* Restates a routine of another file in the names of this one, so that its code can stand here. */
#ifndef WHET_LANG_IMPORT_H
#define WHET_LANG_IMPORT_H

#include "il/program.h"

/* The form of the one opaque expression that a printer can also print from its operands. */
#define FORM_LIST "an initializer list"

typedef struct {
    Arena *arena; /* for what is built */
    Body to, from;
    Span call;
    const char *code, *name, *reason; /* of the first thing that cannot be brought over */
    StringList kept;                  /* the importer's own */
    GHashTable *locals;               /* the copies, by the other file's symbol */
} Importing;

/* What a language knows about that. Each function may fail the import, and then returns anything.
 */
typedef struct Importer {
    /* What stands for a variable, a constant or a routine that is not the routine's own. */
    const Expr *(*name)(Importing *import, const Symbol *symbol);

    /* How to spell a type; NULL leaves that to the printer. */
    const char *(*spelling)(Importing *import, const Type *type);

    /* Amends the new copy of any other node. A macro call comes as the copy of its expansion. */
    const Expr *(*node)(Importing *import, const Expr *original, Expr *copy);

    /* Is called last, for what only the whole shows. May be NULL. */
    void (*finish)(Importing *import);

    /* This file's copy of a constant that another one defines, or NULL. May be NULL. */
    const Symbol *(*constant)(const Unit *unit, const Symbol *symbol);
} Importer;

/* Replaces the parts of `routine`, which is import->from's or made from it. False if it fails. */
bool import_routine(Importing *import, Routine *routine);

/* Whether a variable is such a copy. Its value is its initializer, as one literal. */
bool import_is_copy(const Symbol *symbol);

/* For importers: */
void import_fail(Importing *import, const char *code, const char *name, const char *reason);
const Expr *import_expr(Importing *import, const Expr *expr);
const Type *import_type(Importing *import, const Type *type);

/* The first symbol in a routine for which the test holds, or NULL. */
typedef bool SymbolTest(const Symbol *symbol, const void *context);
const Symbol *import_find_symbol(const Routine *routine, SymbolTest *test, const void *context);

#endif
