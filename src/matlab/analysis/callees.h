/* Finding the user's functions. */
#ifndef WHET_MATLAB_ANALYSIS_CALLEES_H
#define WHET_MATLAB_ANALYSIS_CALLEES_H

#include "il/program.h"
#include "lang/matlab/forms.h"

/* The function that a name means in `unit`, which is the site's or a callee's. Its routine is NULL
 * if there is none, or if whet cannot read it. */
Body callees_find(const Site *site, const Unit *unit, const char *name);

#endif
