/* Replaces calls by the bodies of their routines. */
#ifndef WHET_REWRITE_INLINER_H
#define WHET_REWRITE_INLINER_H

#include "il/refusal.h"
#include "il/unit.h"

typedef struct {
    int most;               /* statements in a routine, with those of the routines that it calls */
    const char *callee;     /* the only routine whose calls are replaced; NULL for any */
    bool opens_expressions; /* also replace the calls that a reader has seen through */
    bool is_deep;           /* also in the statements below the site's */
} InlineOptions;

typedef struct {
    const Stmt *stmt;       /* a replacement for the site's; NULL if no call was replaced */
    const char *names;      /* of the routines, for a summary */
    const Refusal *refusal; /* why some call stays; may be NULL */
} Inlined;

/* Replaces the calls of the site's statement, and those in the code that this brings in. */
Inlined inliner_run(const Site *site, const InlineOptions *options);

#endif
