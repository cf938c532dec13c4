/* What whet knows of the standard library by name, in C, C++ and Fortran. */
#ifndef WHET_EFFECTS_LIBRARY_H
#define WHET_EFFECTS_LIBRARY_H

#include "il/expr.h"

/* A function may be in several. */
typedef enum {
    LIBRARY_PLAIN,     /* is defined for all numbers, and rounds as arithmetic does */
    LIBRARY_TOTAL,     /* is transcendental, and defined for all numbers */
    LIBRARY_TO_REAL,   /* converts its first argument */
    LIBRARY_ROOT,      /* may reject a negative argument */
    LIBRARY_REMAINDER, /* divides by its last argument */
    LIBRARY_POWER,
    LIBRARY_VECTOR, /* glibc has a vector version, which rounds differently */
    LIBRARY_SHIFT,  /* its second argument is a number of bits, of either sign */
    LIBRARY_BIT,    /* its second argument is a bit's position, or a number of bits */
    LIBRARY_STREAM, /* reads or writes a file */
    LIBRARY_EXIT,   /* does not return */
    LIBRARY_ALLOCATOR,
    LIBRARY_RANDOM, /* draws from a generator, or seeds it */
    LIBRARY_CLOCK,
    LIBRARY_SORT,
} LibraryFamily;

/* Whether a call names a function of the family. The user's own function may have such a name. */
bool library_is_named(const Expr *call, LibraryFamily family);

/* Whether a function of C's library depends on its arguments' values alone.
 */
bool library_is_numeric(const char *name);

/* What a call of C's library does with each argument, if that is all that it does; else NULL.
 * '-' takes the value, 'w' stores one scalar, and 'R' and 'W' read and write any number of bytes.
 */
const char *library_argument_uses(const Expr *call);

#endif
