/* The MATLAB printer. New code uses only what both dialects have, in the manner of the file. */
#ifndef WHET_LANG_MATLAB_PRINT_PRINT_H
#define WHET_LANG_MATLAB_PRINT_PRINT_H

#include "lang/matlab/forms.h"
#include "lang/namer.h"

void matlab_print(const Unit *unit, GString *out);

/* In parentheses if it binds more weakly than `context`. The namer may be NULL. */
void matlab_print_expr(const Namer *namer, const Expr *expr, Binding context, GString *out);

#endif
