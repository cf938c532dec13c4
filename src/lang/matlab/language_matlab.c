/* MATLAB and Octave, which are read as one language. */
#include "lang/matlab/parser.h"
#include "lang/matlab/print.h"

static void print_expr(const Unit *unit, const Expr *expr, GString *out)
{
    (void)unit;
    matlab_print_expr(NULL, expr, BIND_ASSIGN, out);
}

const Language language_matlab = {
    .name = "MATLAB",
    .extensions = (const char *const[]){".m", NULL},
    .compiler = "octave",
    .without_prefetch = "MATLAB has no prefetch",
    .read = matlab_read,
    .print = matlab_print,
    .print_expr = print_expr,
};
