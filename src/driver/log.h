/* What passes did and refused to do, and telling the user: as remarks, and as comments. */
#ifndef WHET_DRIVER_LOG_H
#define WHET_DRIVER_LOG_H

#include "base/diag.h"
#include "driver/arguments.h"
#include "il/refusal.h"
#include "il/unit.h"

typedef struct {
    const char *pass;
    Span span;
    const char *message;    /* the summary, or the refusal's */
    const Refusal *refusal; /* NULL if the pass fired */
    Span replaced;          /* the user's text in which it fired */
    const PassCall *call;   /* by which it fired; the same for all that one call did */
} PassEvent;

/* Grows in the arenas of the units that it is about. */
typedef struct {
    VECTOR(PassEvent) events; /* in order */
    const char *fault;        /* a pass broke the IL, and was undone: its name and what is wrong */
} PassLog;

/* Appends a refusal, unless the log has one that reads the same. */
void pass_log_refusal(Arena *arena, PassLog *log, const char *pass, const Refusal *refusal);

/* Prints the events from `first` on, each as "PASS: summary [applied]" or "PASS: message [code]".
 */
void pass_log_print(const PassLog *log, int first, Diag *diag);

/* The summaries of the passes that fired in some text, each once; NULL if none did. */
const char *pass_log_summary(Arena *arena, const PassLog *log, Span text);

/* Their calls as a pass list, in which lines count from the text's first. NULL if one of them is
 * not built in. */
const char *pass_log_steps(Arena *arena, const PassLog *log, Span text);

/* Puts one comment above each rewritten nest in or below the site, which says what was done to it.
 * Call it once, after the last pass. */
void pass_log_annotate(const PassLog *log, const Site *site);
void pass_log_annotate_unit(const PassLog *log, Unit *unit);

#endif
