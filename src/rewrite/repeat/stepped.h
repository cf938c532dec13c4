/* What the steps of a time loop do to one array. */
#ifndef WHET_REWRITE_REPEAT_STEPPED_H
#define WHET_REWRITE_REPEAT_STEPPED_H

#include "rewrite/repeat/steady.h"

typedef struct {
    const Unit *unit;
    Arena *arena;
    Position start;
    Site body;
    const Expr *array; /* without subscripts */
    Place place;
} Stepped;

/* Whether the lvalue, or the array, is the same memory in every step. */
bool stepped_stays_in_place(const Position *position, const Expr *lvalue);

/* The lvalue without its subscripts. */
const Expr *stepped_array_of(const Expr *lvalue);

/* Whether the lvalue is written with the array's name. */
bool stepped_is_named(const Stepped *stepped, const Expr *lvalue);

/* The assignment that a statement is but for reshaping its target; else the statement. */
const Stmt *stepped_meaning(const Unit *unit, const Stmt *stmt);

enum { STEPPED_READ = 1, STEPPED_WRITTEN = 2 };

/* What the statement may do to the array. A model's guard keeps other names away from it. */
unsigned stepped_uses(const Stepped *stepped, const Stmt *stmt);

/* Whether the statement sets the same elements in every step, each before it reads it, and uses no
 * others. */
bool stepped_is_overwritten(const Stepped *stepped, const Site *site, Position position);

#endif
