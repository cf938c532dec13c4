/* What running a piece of code may read and write, by variable. */
#ifndef WHET_EFFECTS_EFFECTS_H
#define WHET_EFFECTS_EFFECTS_H

#include "effects/library.h"
#include "effects/place.h"
#include "effects/speculation.h"
#include "effects/summary.h"

typedef struct {
    SymbolList reads;  /* variables of which any part is read, pointers that are followed too */
    SymbolList writes; /* variables of which any part is written in place, counters too */
    /* What is reached through a pointer or an indirect name, or that a callee names. */
    PlaceList read_places, written_places;
    const Expr *touching_call; /* the first call that reads or writes some of all these */
    const Expr *reading_call;  /* the first call that may read anything, but writes nothing */
    const Expr *unknown_call;  /* the first call or opaque expression that may do anything */
    const Stmt *opaque;        /* the first opaque statement that is not inert */
    const Stmt *jump;          /* the first jump that leaves the code */
    const Stmt *label;         /* the first label, which may be reached from outside */
    const Expr *volatile_access;
    bool sets_errno; /* perhaps, in a mathematical function */
} Effects;

/* Lists go into the unit's arena. */
Effects effects_of_stmt(const Unit *unit, const Stmt *stmt);
Effects effects_of_expr(const Unit *unit, const Expr *expr);

/* The accesses of a statement one by one, with those of its calls; with `is_deep`, also those of
 * the statements in it. They are all of its effects only if it has nothing unknown. */
TouchList effects_touches(const Unit *unit, const Stmt *stmt, bool is_deep);

/* The place of a touch. */
Place effects_place(const Unit *unit, const Touch *touch);

/* Forgets which parameters the memory is reached through, for comparing with another routine's. */
void effects_forget_parameters(Effects *effects);

/* Whether code with these effects may change the variable, under any of its names. */
bool effects_may_write(const Unit *unit, const Effects *effects, const Symbol *symbol);

/* Likewise, whether it may read the variable. */
bool effects_may_read(const Unit *unit, const Effects *effects, const Symbol *symbol);

/* Whether anything but its own name in its own routine can reach the variable. */
bool effects_escapes(const Symbol *symbol);

/* Whether a call is of the library's own function of the family, which depends on its arguments'
 * values alone. */
bool effects_calls_library(const Unit *unit, const Expr *call, LibraryFamily family);

/* Whether the language lets one place be reached as both types. */
bool effects_types_overlap(const Unit *unit, const Type *a, const Type *b);

/* Whether two pieces of code surely give the same result in either order. */
bool effects_commute(const Unit *unit, const Effects *a, const Effects *b);

/* Whether evaluating the expression writes nothing and does nothing else that can be seen. */
bool effects_expr_is_pure(const Unit *unit, const Expr *expr);

/* Whether a pure expression has the same value before and after code with these effects. */
bool effects_leave_alone(const Unit *unit, const Effects *effects, const Expr *expr);

/* The routine of this unit that a call names, or NULL. */
const Routine *effects_callee(const Unit *unit, const Expr *call);

#endif
