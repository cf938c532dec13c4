/* Whether the name of a macro or a type keeps its meaning from one routine to another. */
#ifndef WHET_LANG_C_NAMES_H
#define WHET_LANG_C_NAMES_H

#include "il/unit.h"

bool c_name_carries(const Unit *unit, const Routine *from, const Routine *to, const char *name);

#endif
