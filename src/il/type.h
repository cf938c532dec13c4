/* Types, as far as loop rewriting needs them. Types are immutable and compared by type_equal. */
#ifndef WHET_IL_TYPE_H
#define WHET_IL_TYPE_H

#include "base/arena.h"

typedef struct Expr Expr;
typedef struct Record Record;
typedef struct Symbol Symbol;
typedef struct Type Type;

/* The order is relied on: from TYPE_BOOLEAN to TYPE_COMPLEX, each converts to the next. */
typedef enum {
    TYPE_UNKNOWN, /* dependent, dynamic or not understood: nothing may be assumed */
    TYPE_VOID,
    TYPE_BOOLEAN,
    TYPE_INTEGER,
    TYPE_REAL,
    TYPE_COMPLEX,
    TYPE_TEXT, /* a Fortran or MATLAB character string */
    TYPE_POINTER,
    TYPE_ARRAY,
    TYPE_RECORD,
} TypeKind;

/* NULL is unknown; a NULL lower bound of a rank that is known at run time only can be asked for
 * with INTRINSIC_LOWER_BOUND. */
typedef struct {
    const Expr *lower, *extent;
} Dimension;

/* What sets an integer apart from others of its size and sign, where functions can be overloaded.
 */
typedef enum { FLAVOUR_PLAIN, FLAVOUR_LONG_LONG, FLAVOUR_ENUMERATION } Flavour;

struct Type {
    TypeKind kind;
    int size;             /* bytes, 0 if unknown */
    const char *spelling; /* as the user wrote it (typedef, macro, kind), without qualifiers; NULL
                             leaves it to the printer */
    bool is_unsigned;
    bool is_const;
    bool is_volatile; /* atomic too */
    bool is_restrict;
    bool is_union;               /* a record whose members overlap */
    const Type *element;         /* of a pointer or an array; an array's is never an array */
    const Dimension *dimensions; /* of an array, in source order */
    int rank;
    Flavour flavour;
    const Record *record; /* of a record, where its fields are known; see record.h */
};

extern const Type type_unknown, type_void, type_boolean, type_int, type_long, type_double;

bool type_is_arithmetic(const Type *type);

/* Arithmetic or a pointer: a value that fits a register. */
bool type_is_scalar(const Type *type);

/* Whether a value of one can stand for a value of the other; spelling, qualifiers and extents do
 * not count. */
bool type_equal(const Type *a, const Type *b);

/* Whether an array's bounds, here or behind a pointer, may depend on the symbol. */
bool type_mentions(const Type *type, const Symbol *symbol);

/* The type in which a binary operator works on these operands. */
const Type *type_common(const Type *a, const Type *b);

/* The type without const, for a variable that will be assigned. */
const Type *type_mutable(Arena *arena, const Type *type);

/* Copies dimensions, which are in source order. */
const Type *type_array(Arena *arena, const Type *element, const Dimension *dimensions, int rank);

#endif
