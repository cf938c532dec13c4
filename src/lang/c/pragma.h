/* The text of the pragma on a statement. */
#ifndef WHET_LANG_C_PRAGMA_H
#define WHET_LANG_C_PRAGMA_H

#include "il/unit.h"

/* Language.directive. An `#ifdef _OPENMP` around the pragma is looked through. */
const char *pragma_text(const Unit *unit, const Stmt *stmt);

#endif
