/* Fortran's row in the table of languages. */
#include "lang/fortran/fortran.h"
#include "lang/fortran/read/reader.h"

const Language language_fortran = {
    .name = "Fortran",
    .extensions =
        (const char *const[]){".f", ".F", ".for", ".FOR", ".ftn", ".FTN", ".f77", ".fpp", ".f90",
                              ".F90", ".f95", ".F95", ".f03", ".F03", ".f08", ".F08", NULL},
    .compiler = "gfortran",
    .has_concurrent_loops = true,
    .scopes_names_by_routine = true,
    .without_prefetch = "Fortran has no prefetch, and gfortran no directive for one; for long "
                        "strides try the flag -fprefetch-loop-arrays",
    .read = fortran_read,
    .print = fortran_print,
    .extract = fortran_extract,
    .check = fortran_check,
    .print_expr = fortran_print_expr,
    .vector_math = fortran_vector_math,
    .directive = fortran_directive,
    .check_edit = fortran_check_edit,
    .note_callers = fortran_note_callers,
    .masked = fortran_masked,
    .is_allocatable = fortran_is_allocatable,
    .is_assumed_size = fortran_is_assumed_size,
    .is_assumed_shape = fortran_is_assumed_shape,
    .importer = &fortran_importer,
    .is_elemental = fortran_is_elemental,
    .inlines_products = fortran_inlines_products,
};
