/* What is worked out once for a routine, from its text as read, so that a question about one
 * statement costs no walk over the others. Rewrites keep the values of the user's variables, so the
 * answers stay true. Places are offsets in the file. */
#ifndef WHET_MATLAB_ANALYSIS_SUMMARY_H
#define WHET_MATLAB_ANALYSIS_SUMMARY_H

#include "matlab/analysis/changes.h"

struct RoutineSummary {
    Unit unit;         /* whose arena lasts as long as the routine */
    GHashTable *known; /* by place, what holds there; filled by known_at */
    GHashTable *uses;  /* by symbol */
    bool has_opener;
};

RoutineSummary *summary_of(const Site *site);

/* The level, in the site's path, of the innermost statement that stands in a place of the user's
 * text; `place` gets that place. Anything below it is new code. */
int summary_anchor(const Site *site, Span *place);

/* Whether anything may read the variable's value after the site, outside it. */
bool summary_is_seen(const Site *site, const Symbol *symbol);

/* The assignment whose value a variable holds throughout the site, or NULL. `since` gets the text
 * that may run after it. */
const Stmt *summary_definition(const Site *site, const Symbol *symbol, Span *since);

/* Whether that text may change a variable that the expression reads. */
bool summary_changes_reach(const Site *site, Span text, const Expr *expr);

#endif
