/* Checks that a routine's tree is one that can be printed. */
#ifndef WHET_IL_VERIFY_H
#define WHET_IL_VERIFY_H

#include "il/unit.h"

/* The first fault, as a message in the unit's arena, or NULL: a malformed node, a variable used
 * outside its scope or declared twice, a jump without its target, a label that appears twice.
 * Names are the output check's concern. */
const char *verify_routine(const Unit *unit, const Routine *routine);

/* verify_routine on each routine that has changed. */
const char *verify_unit(const Unit *unit);

#endif
