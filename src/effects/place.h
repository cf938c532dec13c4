/* Pieces of memory, and whether two of them may be the same. */
#ifndef WHET_EFFECTS_PLACE_H
#define WHET_EFFECTS_PLACE_H

#include "il/unit.h"

typedef enum {
    ROOT_UNKNOWN,  /* whatever a pointer may reach */
    ROOT_VARIABLE, /* the symbol's own storage */
    ROOT_TARGET,   /* what the symbol, a parameter that never changes, points or refers to */
} RootKind;

/* Subscripts are not part of a place: the affine model tells the elements of one array apart. */
typedef struct {
    RootKind root;
    const Symbol *symbol;
    const Expr *field; /* the member of a structure that is all of this place; may be NULL */
    const Type *type;  /* as which it is accessed */
    bool is_foreign;   /* a callee names the variable, perhaps by a symbol of its own */
} Place;

typedef VECTOR(Place) PlaceList;

Place place_of(const Unit *unit, const Expr *lvalue);
Place place_of_variable(const Symbol *symbol);

/* Some of the memory that a pointer may reach by arithmetic. */
Place place_behind(const Unit *unit, const Expr *pointer, const Type *type);

/* Whether two places in one routine may share storage. Where they may, the affine model can often
 * make a run-time check that they do not. */
bool places_overlap(const Unit *unit, Place a, Place b);

/* Whether the symbol is a parameter, passed by value, that its routine never changes. */
bool place_is_fixed_parameter(const Unit *unit, const Symbol *symbol);

#endif
