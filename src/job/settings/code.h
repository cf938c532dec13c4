/* What a build's machine code shows of its arithmetic. Printed results hide the last bits, so they
 * cannot show alone that a setting keeps them. */
#ifndef WHET_JOB_SETTINGS_CODE_H
#define WHET_JOB_SETTINGS_CODE_H

#include "project/project.h"

typedef struct {
    const char *digest; /* of all instructions; NULL if they could not be read */
    int fused;          /* instructions that multiply and add with one rounding */
    /* The calls of library routines that round differently from the code that they stand for,
     * sorted. */
    StringList calls;
} Code;

Code code_read(Arena *arena, Project *project, const Build *build);

/* Such a routine that the two do not call from equally many places; else NULL. */
const char *code_other_call(const Code *a, const Code *b);

#endif
