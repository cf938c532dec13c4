/* What scalars hold, as expressions: substitution forward through code, and backward. */
#ifndef WHET_REWRITE_VALUES_H
#define WHET_REWRITE_VALUES_H

#include "il/unit.h"

/* Whether uses of a variable should be replaced by the value that was just assigned to it. */
typedef bool ValueFilter(const Symbol *symbol, const Expr *value, void *context);

typedef struct {
    const Stmt *stmt;
    SymbolList replaced; /* the variables of which a use was replaced */
} Forwarded;

/* Substitutes in the site's statement, wherever neither the variable nor its value may have changed
 * since. With looks_back, assignments before the site count too. */
Forwarded values_forward(const Site *site, bool looks_back, ValueFilter *filter, void *context);

/* What an integer variable holds when the site is reached, in terms of other variables that still
 * have their values; NULL if that is not known. */
const Expr *values_before(const Site *site, const Symbol *symbol);

/* The value that a pure expression has after statements without jumps, in terms of what holds
 * before them; NULL if they change it in a way that cannot be told. */
const Expr *values_rewind(const Unit *unit, const StmtList *items, const Expr *expr);

#endif
