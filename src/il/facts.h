/* What the user asserts about the code, and whet assumes unless the code contradicts it:
 *
 *     #pragma whet independent(i)        !$whet disjoint(a, b)        C$WHET RANGE(K, 1, 8)
 *
 * A unit shares its facts, and what has become of them, with all its forks. Passes ask
 * effects/stated.h. */
#ifndef WHET_IL_FACTS_H
#define WHET_IL_FACTS_H

#include "base/diag.h"
#include "base/json.h"
#include "il/unit.h"

/* What stands before a fact at the end of a refusal that offers it. */
#define FACTS_ADVICE "; if they never are, state the fact "

typedef enum { FACT_INDEPENDENT, FACT_DISJOINT, FACT_RANGE, FACT_PURE } FactKind;

struct Fact {
    FactKind kind;
    const char *text; /* as stated: "disjoint(a, b)" */
    Span span;        /* where it is stated */
    Span scope;       /* the code that it is about */
    StringList names;
    int64_t least, most;
    bool is_relied_on;
    const char *contradiction; /* the first that was found, or NULL */
    GHashTable *verdicts;      /* for each subject that was judged: its contradiction, or NULL */
    Arena *arena;
};

/* Adds the facts in the unit's directives, and warns of each that it has to ignore. */
void facts_read(Unit *unit, Diag *diag);

/* Adds a fact to this unit, but not to the one it was forked from. Returns what is wrong with the
 * text, or NULL. */
const char *facts_add(Unit *unit, const char *text, Span span, Span scope);

/* The fact of this kind about the code at `where` that lists both names, or the one if `other` is
 * NULL. NULL if there is none. */
Fact *facts_find(const Unit *unit, FactKind kind, Span where, const char *name, const char *other);

/* A fact may be about several subjects, such as the routines that it lists. Each is judged once,
 * with what contradicts it or with NULL. */
bool facts_is_judged(const Fact *fact, const char *subject);
void facts_judge(Fact *fact, const char *subject, const char *contradiction);

/* Marks the fact as relied on, unless the subject contradicts it. Returns whether it did. */
bool facts_rely_on(Fact *fact, const char *subject);

/* Those that have been relied on, as a list of {"file", "line", "fact"}. */
json_t *facts_json(const Unit *unit);

/* Prints a remark for each of those, and a warning for each that is contradicted or idle. */
void facts_report(const Unit *unit, Diag *diag);

#endif
