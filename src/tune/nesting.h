/* Targets that run inside one another, as a time loop and the nests that it calls. */
#ifndef WHET_TUNE_NESTING_H
#define WHET_TUNE_NESTING_H

#include "tune/target.h"

/* Whether all of it has become a MEX function. */
bool nesting_is_compiled(const RecipeNest *nest);

/* Whether it runs only inside some of the others. */
bool nesting_is_covered(const Tuner *tuner, const TuneTarget *inner, const TuneTargets *outers);

/* Whether those are compiled winners, so that its own text no longer runs. */
bool nesting_is_replaced(const Tuner *tuner, const TuneTargets *targets, const TuneTarget *inner);

/* Whether neither ever runs inside the other. */
bool nesting_is_apart(const Tuner *tuner, const TuneTarget *a, const TuneTarget *b);

/* Takes the first target out of the list, with all that neither run inside nor around one that has
 * been taken. Such a layer can share a build: no variant or timer in it disturbs another's time. */
TuneTargets nesting_take_layer(Arena *arena, const Tuner *tuner, TuneTargets *targets);

/* Rewriting a loop may take the place of the nests in it. So it loses its winner if theirs save
 * more time. */
void nesting_settle(const Tuner *tuner, const TuneTargets *targets);

#endif
