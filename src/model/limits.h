/* The sizes past which code is left alone, because the work on it grows faster than it does. Each
 * function returns the refusal, or NULL. */
#ifndef WHET_MODEL_LIMITS_H
#define WHET_MODEL_LIMITS_H

#include "il/refusal.h"
#include "il/unit.h"

const Refusal *limits_check_routine(const Unit *unit, const Routine *routine);

/* The loops inside a refused one may still be within the limit. */
const Refusal *limits_check_loop(const Site *loop);

#endif
