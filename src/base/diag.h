/* Messages to the user, in the compilers' file:line:col form, and assertions. */
#ifndef WHET_BASE_DIAG_H
#define WHET_BASE_DIAG_H

#include "base/source.h"

#include <stdio.h>
#include <stdnoreturn.h>

typedef struct {
    FILE *stream; /* NULL discards messages */
    bool colour;
    int errors;
} Diag;

/* Messages go to stderr, coloured on a terminal unless NO_COLOR is set. */
Diag diag_to_stderr(void);

/* An error also shows its source line with a caret. Nowhere as the span prints "whet:" instead of
 * a position. */
void diag_error(Diag *diag, Span span, const char *format, ...) G_GNUC_PRINTF(3, 4);
void diag_warning(Diag *diag, Span span, const char *format, ...) G_GNUC_PRINTF(3, 4);
void diag_remark(Diag *diag, Span span, const char *format, ...) G_GNUC_PRINTF(3, 4);

#define NOWHERE ((Span){0})

/* For whet's own bugs; stays on in release builds. */
#define ASSERT(condition) ((condition) ? (void)0 : diag_bug(__FILE__, __LINE__, #condition))
#define UNREACHABLE() diag_bug(__FILE__, __LINE__, "unreachable code")
noreturn void diag_bug(const char *file, int line, const char *what);

#endif
