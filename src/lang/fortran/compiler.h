/* Questions for gfortran itself, which compiles a copy of the file in a scratch folder. */
#ifndef WHET_LANG_FORTRAN_COMPILER_H
#define WHET_LANG_FORTRAN_COMPILER_H

#include "lang/fortran/details.h"

typedef struct {
    int line; /* 0 if the compiler names none in the text */
    const char *message;
} CompilerError;

typedef VECTOR(CompilerError) CompilerErrors;

/* The errors in a new text for the file. None if the compiler cannot be asked, or if it rejects
 * the file's own text too. */
CompilerErrors compiler_errors(Arena *arena, const UnitDetails *details, const Source *text);

/* The text of a statement that calls other vector routines in one version of a file than in the
 * other; else NULL. */
const char *compiler_switched_math(const UnitDetails *old, const UnitDetails *new);

#endif
