/* Checks that a routine's tree is one that can be printed and means what it says. */
#ifndef WHET_IL_VERIFY_H
#define WHET_IL_VERIFY_H

#include "il/unit.h"

/* The first fault, as a message in the unit's arena, or NULL: a malformed node, a variable used
 * outside its scope or declared twice, a declaration that hides a name which is still in use, a
 * jump without its target, a label that appears twice. */
const char *verify_routine(const Unit *unit, const Routine *routine);

/* verify_routine on each routine that has changed. */
const char *verify_unit(const Unit *unit);

#endif
