/* A program for a routine that has none, from a short spec of its arguments:
 *
 *     product(n = 500, a[n * n] = random, b[n * n] = i % 7, c[n * n] = 0) * 10
 *
 * Lengths and values are C expressions, in which `i` is an element's index and `random` lies
 * between 0.5 and 1.5. The last number is that of the calls. */
#ifndef WHET_TUNE_GENERATED_MAIN_H
#define WHET_TUNE_GENERATED_MAIN_H

#include "recipe/recipe.h"

/* Compiles a `main` that calls the routine, with the same data each time, and prints sums of its
 * arrays. Sets the path of the object file, which is in `folder`. Returns a problem. */
const char *timer_build(Arena *arena, const UnitList *units, const char *spec, bool flushes_caches,
                        const char *folder, const char **object);

#endif
