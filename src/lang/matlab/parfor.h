/* What MATLAB allows in the body of a parfor. */
#ifndef WHET_LANG_MATLAB_PARFOR_H
#define WHET_LANG_MATLAB_PARFOR_H

#include "il/refusal.h"
#include "il/unit.h"

/* As Language.check_edit. */
const Refusal *matlab_check_parfor(const Site *site, const Stmt *replacement, const Guard *needs);

#endif
