/* Integer expressions as sums of terms, for comparing, solving and tidying subscripts and bounds.
 */
#ifndef WHET_IL_POLYNOMIAL_H
#define WHET_IL_POLYNOMIAL_H

#include "il/unit.h"

enum { TERM_MOST_FACTORS = 4 };

/* scale * atom * factors[0] * factors[1] ... */
typedef struct {
    const Expr *atom;
    int64_t scale;
    const Expr *factors[TERM_MOST_FACTORS]; /* only PolynomialRules.multiply adds any */
    int factor_count;
} Term;

typedef struct {
    VECTOR(Term) terms;
    int64_t constant;
} Polynomial;

/* Which arithmetic may be multiplied out. That depends on the language, and on what the caller can
 * assume about overflow. */
typedef struct {
    /* Whether to look inside. Parentheses, macros and casts are then taken for their operand, and
     * sums, differences, negations and products are multiplied out. All else is an atom. */
    bool (*opens)(const Expr *expr, void *context);

    /* The numbers that go into scales and the constant. If NULL, numbers are atoms too. */
    bool (*is_number)(const Expr *expr, int64_t *value);

    /* Moves one operand of a product into the term and returns the other, or returns NULL to keep
     * the product as an atom. If NULL, a number is moved into the scale. */
    const Expr *(*multiply)(const Expr *product, Term *term, void *context);

    int64_t largest_scale; /* past this, arithmetic stays an atom */
    void *context;
} PolynomialRules;

/* Appends the terms of scale * expr, in source order and without merging any. */
void polynomial_expand(Arena *arena, Polynomial *sum, const Expr *expr, int64_t scale,
                       const PolynomialRules *rules);

/* Adds a term without factors to the one with the same atom, or else appends it. Returns its index.
 */
int polynomial_add(Arena *arena, Polynomial *sum, Term term);

/* left - right, exactly: arithmetic that may wrap is an atom. Either may be NULL for 0. The atoms
 * differ from each other, and no scale is 0. */
Polynomial polynomial_of_difference(const Unit *unit, const Expr *left, const Expr *right);

/* Removes a variable's term, and returns its scale. */
int64_t polynomial_take(Polynomial *sum, const Symbol *symbol);

void polynomial_negate(Polynomial *sum);

/* A sum without factors as an expression. With a type, each atom is first converted to it. */
const Expr *polynomial_build(Arena *arena, const Polynomial *sum, const Type *type);

/* expr_equal, but integer sums may be written in different ways. */
bool polynomial_same(const Unit *unit, const Expr *a, const Expr *b);

#endif
