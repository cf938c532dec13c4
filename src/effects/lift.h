/* Restates the accesses in a routine's body in terms that its callers can use. */
#ifndef WHET_EFFECTS_LIFT_H
#define WHET_EFFECTS_LIFT_H

#include "effects/summary.h"

/* Adds the body's touches to the summary, whose parameters and values are set. With `is_coarse`
 * it keeps no subscript and follows no stored pointer, so that there are only so many. */
void lift_touches(const Unit *unit, const Routine *routine, bool is_coarse, Arena *arena,
                  Summary *summary);

#endif
