/* Which nests are worth taking as regions of their own. */
#ifndef WHET_JOB_REGION_H
#define WHET_JOB_REGION_H

#include "model/nest.h"

/* Whether the nest has so few iterations, all known, that a compiler writes them out. */
bool region_is_short(Unit *unit, const Nest *nest);

/* Whether the model takes the nest, or passes such as `inline` may bring it there. */
bool region_can_be_had(Unit *unit, const Nest *nest);

/* Whether all that the nest and its callees do is known: no I/O, and no call into the unknown. */
bool region_only_computes(Unit *unit, const Nest *nest);

/* Whether it is a loop in which each iteration copies one whole array to another. */
bool region_copies_array(Unit *unit, const Nest *nest);

#endif
