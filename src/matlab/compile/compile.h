/* Compiles a statement of a MATLAB file, with the functions that it calls, into a C MEX function.
 *
 * The function reads its caller's variables, works on copies, and assigns the results only once the
 * statement has run to its end. It returns false, with nothing changed, if it cannot go on as the
 * engine would. runtime/matlab/mex/whet_mex.h has the operations that it is made of. */
#ifndef WHET_MATLAB_COMPILE_COMPILE_H
#define WHET_MATLAB_COMPILE_COMPILE_H

#include "il/refusal.h"
#include "il/unit.h"

typedef struct {
    const Refusal *refusal; /* if set, the rest is empty */
    const char *name;       /* of the function, which depends on its code */
    StringList builtins;    /* the engine's functions that it stands in for or calls */
    StringList functions;   /* the user's that the statement itself calls */
    bool prints;
    bool may_return; /* the statement holds a `return` */
} Compiled;

/* With `speculates`, what looks like a real scalar of class double is compiled as one, and checked.
 * The unit keeps the text, for compile_sources. */
Compiled compile_site(const Site *site, bool speculates);

#endif
