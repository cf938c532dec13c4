/* What the user asserts about the code, and whet assumes without proof:
 *
 *     #pragma whet independent(i)        !$whet disjoint(a, b)        C$WHET RANGE(K, 1, 8)
 *
 * A query that answers yes marks its fact as relied on, in the unit and in all its forks. */
#ifndef WHET_IL_FACTS_H
#define WHET_IL_FACTS_H

#include "base/diag.h"
#include "base/json.h"
#include "il/unit.h"

typedef enum { FACT_INDEPENDENT, FACT_DISJOINT, FACT_RANGE, FACT_PURE } FactKind;

struct Fact {
    FactKind kind;
    const char *text; /* as stated: "disjoint(a, b)" */
    Span span;        /* where it is stated */
    Span scope;       /* the code that it is about */
    StringList names;
    int64_t least, most;
    bool is_relied_on;
};

/* Adds the facts in the unit's directives, and warns of each that it has to ignore. */
void facts_read(Unit *unit, Diag *diag);

/* Adds a fact to this unit, but not to the one it was forked from. Returns what is wrong with the
 * text, or NULL. */
const char *facts_add(Unit *unit, const char *text, Span span, Span scope);

/* Whether no iteration touches memory that another writes. Only a loop that is still the user's
 * text can be asserted independent. */
bool facts_independent(const Unit *unit, const Stmt *loop);

/* These are about the code at `where`. Arrays and pointers are named as in the source.
 */
bool facts_disjoint(const Unit *unit, Span where, const char *one, const char *other);
bool facts_range(const Unit *unit, Span where, const char *name, int64_t *least, int64_t *most);
bool facts_pure(const Unit *unit, const Expr *call);

/* Those that have been relied on, as a list of {"file", "line", "fact"}. */
json_t *facts_json(const Unit *unit);

/* Prints a remark for each of those. */
void facts_report(const Unit *unit, Diag *diag);

#endif
