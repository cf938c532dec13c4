/* Integer expressions as sums of multiples of atoms, for comparing and solving subscripts. */
#ifndef WHET_IL_TERMS_H
#define WHET_IL_TERMS_H

#include "il/unit.h"

typedef struct {
    const Expr *atom;
    int64_t factor; /* never 0 */
} Term;

typedef struct {
    VECTOR(Term) list;
    int64_t constant;
} Terms;

/* left - right, exactly: arithmetic that may wrap is an atom. Either may be NULL for 0. */
Terms terms_of_difference(const Unit *unit, const Expr *left, const Expr *right);

/* Removes a variable's term, and returns its factor. */
int64_t terms_take(Terms *terms, const Symbol *symbol);

void terms_negate(Terms *terms);

/* The sum as an expression. With a type, each atom is first converted to it. */
const Expr *terms_build(Arena *arena, const Terms *terms, const Type *type);

/* expr_equal, but integer sums may be written in different ways. */
bool terms_same(const Unit *unit, const Expr *a, const Expr *b);

#endif
