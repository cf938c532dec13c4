/* C++'s row in the table of languages. */
#include "lang/c/bind/check.h"
#include "lang/c/extract/extract.h"
#include "lang/c/link/link.h"
#include "lang/c/pragma.h"
#include "lang/c/print/print.h"
#include "lang/c/read/read.h"

static Unit *read_file(Arena *arena, const Source *source, const ReadOptions *options, Diag *diag)
{
    return c_read(arena, &language_cpp, source, options, diag);
}

const Language language_cpp = {
    .name = "C++",
    .extensions =
        (const char *const[]){".cpp", ".cc", ".cxx", ".C", ".c++", ".hpp", ".hh", ".hxx", NULL},
    .compiler = "c++",
    .has_unsigned = true,
    .calls_c_library = true,
    .read = read_file,
    .directive = pragma_text,
    .print = c_print,
    .print_expr = c_print_expr,
    .extract = c_extract,
    .check = c_check,
    .importer = &c_importer,
};
