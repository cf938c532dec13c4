/* Why a call may do anything, in words. */
#ifndef WHET_EFFECTS_BARRIER_H
#define WHET_EFFECTS_BARRIER_H

#include "il/refusal.h"
#include "il/unit.h"

/* For the `unknown_call` of some effects. It names the cause, however deep in the callees that
 * lies: "the call to 'step' calls 'draw', which writes..." */
const Refusal *barrier_refusal(const Unit *unit, const Expr *call);

/* What a call of the library surely does besides giving a value: "allocates or frees memory". NULL
 * if nothing is known, or if the routine has a body of the user's. */
const char *barrier_library_action(const Unit *unit, const Expr *call);

#endif
