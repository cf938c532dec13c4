/* Whether the names of functions in a rewrite mean the engine's own. */
#ifndef WHET_MATLAB_REWRITE_NAMES_H
#define WHET_MATLAB_REWRITE_NAMES_H

#include "matlab/rewrite/checks.h"

/* Looks at the site, at `fast` and at the settled guard, to whose front it adds tests for what only
 * the running program can tell. Refuses if the user has taken a name that is needed. */
const Refusal *names_check(Checks *checks, const Stmt *fast);

#endif
