/* What a library's time is spent on, by the names on the stack. */
#ifndef WHET_PROFILE_BOUNDS_LIBRARY_H
#define WHET_PROFILE_BOUNDS_LIBRARY_H

#include "profile/bounds/stall.h"
#include "profile/elf/frames.h"

/* The frames lie below the innermost of the user's, innermost first. CAUSE_UNKNOWN if none tells;
 * else sets the number of the one that does.
 */
Cause library_cause(const Frame *frames, int count, int *telling);

#endif
