/* The output check of C and C++. */
#ifndef WHET_LANG_C_BIND_CHECK_H
#define WHET_LANG_C_BIND_CHECK_H

#include "lang/language.h"

/* As Language.check. */
void c_check(const Unit *unit, Mismatches *found);

#endif
