/* How printers keep a long guard from slowing the code behind it.
 *
 * gcc guesses that each test fails about half of the time. After a dozen it takes the fast code to
 * be almost never run, and compiles it for size, without vectors. So the tests of a long guard go
 * into a volatile flag, and the compiler sees one even chance. */
#ifndef WHET_LANG_GUARDS_H
#define WHET_LANG_GUARDS_H

#include "il/stmt.h"

/* The comment above such a flag. */
#define GUARD_FLAG_NOTE "volatile, or compilers take the code after so many tests to be rarely run"

bool guard_is_long(const Guard *guard);

/* A new variable for the outcome of a long guard's conditions. */
const Symbol *guard_new_flag(Arena *arena);

/* The guard that is left once the flag is set. It tests that, and again each condition that gives
 * the compiler a constant or a short trip count. */
Guard guard_behind_flag(Arena *arena, const Guard *guard, const Symbol *flag);

#endif
