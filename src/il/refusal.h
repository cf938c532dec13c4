/* Why some code is left alone. */
#ifndef WHET_IL_REFUSAL_H
#define WHET_IL_REFUSAL_H

#include "base/source.h"

typedef struct {
    Span span;           /* what is in the way */
    const char *code;    /* stable, for scripts and tests: "dependence", "too-shallow" */
    const char *message; /* names the variable or call, and what the user can do about it */
} Refusal;

const Refusal *refusal_new(Arena *arena, Span span, const char *code, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

#endif
