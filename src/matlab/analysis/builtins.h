/* What whet knows of MATLAB's own functions. */
#ifndef WHET_MATLAB_ANALYSIS_BUILTINS_H
#define WHET_MATLAB_ANALYSIS_BUILTINS_H

#include "lang/matlab/forms.h"

typedef enum {
    BUILTIN_EACH,     /* works on each element alone, when it has `arity` arguments */
    BUILTIN_CONSTANT, /* a scalar; with arguments, an array filled with it */
    BUILTIN_RANDOM,   /* likewise, but each call draws new numbers */
    BUILTIN_SHAPE,    /* looks only at the size of its first argument */
    BUILTIN_PURE,     /* depends on its arguments alone */
} BuiltinKind;

typedef enum { GIVES_SAME, GIVES_DOUBLE, GIVES_LOGICAL, GIVES_OTHER } BuiltinClass;

typedef struct {
    const char *name;
    BuiltinKind kind;
    int arity;
    BuiltinClass gives;
    double least, most;        /* of its results */
    bool is_partial;           /* its result is complex for some real arguments: */
    double real_from, real_to; /* those outside this range */
    bool is_whole;             /* its results are whole numbers */
} Builtin;

/* The function that a call or a bare name stands for. NULL if it is anything else, or if the user
 * has a function of that name. */
const Builtin *builtin_of(const Unit *unit, const Expr *expr);

/* Of a call, or 0 for a bare name. */
int builtin_argument_count(const Expr *expr);

#endif
