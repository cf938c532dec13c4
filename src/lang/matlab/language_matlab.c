/* MATLAB and Octave, which are read as one language. */
#include "lang/matlab/nests.h"
#include "lang/matlab/parfor.h"
#include "lang/matlab/print/print.h"
#include "lang/matlab/read/parser.h"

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
    .check_edit = matlab_check_parfor,
    .is_nest = matlab_is_nest,
    .is_call_nest = matlab_is_call_nest,
};
