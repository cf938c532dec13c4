/* The facts that the user states, as far as the code does not contradict them. A query that answers
 * yes marks its fact as relied on. */
#ifndef WHET_EFFECTS_STATED_H
#define WHET_EFFECTS_STATED_H

#include "il/unit.h"

bool stated_pure(const Unit *unit, const Expr *call);

/* These are about the code at the site. Arrays and pointers come with their names in the source. */
bool stated_disjoint(const Site *site, const Expr *one, const char *name, const Expr *other,
                     const char *other_name);
bool stated_range(const Site *site, const Expr *value, int64_t *least, int64_t *most);

/* What would contradict a statement that the two are disjoint; NULL if nothing does. */
const char *stated_overlap(const Site *site, const Expr *one, const Expr *other);

#endif
