/* The fields of structs, classes and derived types, and records as the scalars that they hold. */
#ifndef WHET_IL_RECORD_H
#define WHET_IL_RECORD_H

#include "il/unit.h"

/* The most scalars in a small record. */
#define RECORD_MOST_SCALARS 24

typedef struct {
    const char *name;
    const Type *type;
} Field;

/* Shared by all the types of one unit that mean it. */
struct Record {
    VECTOR(Field) fields; /* in the order of their declarations */
    /* The record is its fields and no more: any code may name them, they do not overlap, a copy of
     * each is a copy of it, and nothing happens when it dies. Else `fields` means nothing. */
    bool is_plain;
    bool has_defaults; /* a variable that no statement declares starts with values */
    /* A pure routine that takes a value for each field; NULL if no code calls one. */
    const Symbol *constructor;
};

/* Whether it is a plain record of a few numbers, perhaps in records or in arrays of fixed shape. */
bool record_is_small(const Type *type);

/* The field of a record, or of the one that a pointer points at. */
Expr *record_member(Arena *arena, const Expr *object, const Field *field);

/* The numbers in a small record or in one of its fields, as places, in the order of memory. */
ExprList record_scalars(const Unit *unit, const Expr *object);

/* Assigns each of those to its counterpart, for objects whose places the assignments leave fixed.
 */
StmtList record_copy(const Unit *unit, const Expr *target, const Expr *source);

/* The first use of a small record's variable that is not of one number in it, picked by constant
 * subscripts; NULL if there is none. */
const Expr *record_whole_use(const Unit *unit, const Stmt *stmt, const Symbol *variable);

/* A new variable for each of record_scalars, named like d_x. */
SymbolList record_variables(const Unit *unit, const Symbol *variable);

/* Puts those in place of a variable that has no whole use, and is declared without a value or not
 * here. Each is declared by its first assignment where it can be. */
const Stmt *record_split(const Unit *unit, const Stmt *stmt, const Symbol *variable,
                         const SymbolList *scalars);

#endif
