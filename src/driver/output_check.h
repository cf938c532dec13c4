/* The output check: a pass proves things about the tree, so the printed text is parsed again to see
 * that it means the tree. Language.check does that; this decides when, and what follows.
 *
 * A parse costs far more than a pass. So all passes run first and the file is checked once. A
 * routine that fails becomes a suspect, and the passes run again; in a suspect the driver checks
 * each proposal by itself, and refuses those that fail. */
#ifndef WHET_DRIVER_OUTPUT_CHECK_H
#define WHET_DRIVER_OUTPUT_CHECK_H

#include "rewrite/pass.h"

/* Changes the units by applying passes. Returns false if it failed, so that nothing is checked. */
typedef bool Rewriting(void *state);

/* Calls `rewrite`, each time on the units as they are now, until their text means their trees.
 * Returns NULL, or a message if the text is wrong through no single proposal. Print the units only
 * afterwards, since the check may have repaired how they print. */
const char *output_check_run(const PassContext *context, Unit *const *units, int count,
                             Rewriting *rewrite, void *state);

bool output_check_suspects(const PassContext *context, const Routine *routine);

/* Why the text of a routine, as it now stands, does not mean its tree; else NULL. */
const Refusal *output_check_routine(const Unit *unit, const Routine *routine);

#endif
