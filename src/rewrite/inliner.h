/* A routine's body, as it would stand at one of its calls. */
#ifndef WHET_REWRITE_INLINER_H
#define WHET_REWRITE_INLINER_H

#include "il/refusal.h"
#include "il/unit.h"

typedef struct {
    const Refusal *refusal; /* if set, the rest is empty */
    StmtList items;         /* with new variables for the callee's own, declared, and no return */
    const Symbol *result;   /* which the items assign and do not declare; NULL without a result */
} Expansion;

/* Expands a call, whose arguments are pure, in the statement at the site. */
Expansion inliner_expand(const Site *site, const Routine *callee, const Expr *call);

#endif
