/* What can be proven of the class and shape of MATLAB's values. */
#ifndef WHET_MATLAB_ANALYSIS_TRAITS_H
#define WHET_MATLAB_ANALYSIS_TRAITS_H

#include "lang/matlab/forms.h"

typedef enum {
    VALUE_DEFINED = 1 << 0, /* a variable that has a value */
    VALUE_ARRAY = 1 << 1, /* of numbers, characters or logical values: no handle, cell or object */
    VALUE_REAL = 1 << 2,  /* an array that is neither complex nor sparse */
    VALUE_DOUBLE = 1 << 3,
    VALUE_LOGICAL = 1 << 4,
    VALUE_ROW = 1 << 5,
    VALUE_COLUMN = 1 << 6,
    VALUE_SCALAR = VALUE_ROW | VALUE_COLUMN,
    VALUE_WHOLE = 1 << 7, /* no element has a fraction */
    VALUE_NOT_NEGATIVE = 1 << 8,
    VALUE_ORDINARY = 1 << 9, /* none of Octave's diagonal and permutation matrices */
    VALUE_NUMBER = VALUE_ARRAY | VALUE_REAL | VALUE_DOUBLE | VALUE_SCALAR,
} ValueTrait;

typedef unsigned ValueTraits;

typedef struct Fixed Fixed;

/* What holds at one point of a routine. Copies are independent. */
typedef struct {
    const Unit *unit;
    const Fixed *variables; /* nothing is known of the others */
    bool is_open;           /* there may be variables that the routine never assigns to */
    bool is_dead;           /* the point is never reached */
} Known;

/* What holds whenever the site is about to run. */
Known known_at(const Site *site);

ValueTraits known_traits(const Known *known, const Expr *expr);
bool known_has(const Known *known, const Expr *expr, ValueTraits wanted);

ValueTraits known_get(const Known *known, const Symbol *symbol);
void known_set(Known *known, const Symbol *symbol, ValueTraits traits);

/* Keeps what also holds on another path. Returns whether it lost anything. */
bool known_meet(Known *known, const Known *other);

#endif
