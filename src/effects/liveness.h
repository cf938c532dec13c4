/* Whether a scalar's value is still needed. Answers are conservative: in doubt, it is live. */
#ifndef WHET_EFFECTS_LIVENESS_H
#define WHET_EFFECTS_LIVENESS_H

#include "il/unit.h"

/* The form of an opaque statement that evaluates its parts and then runs its one body once. */
#define FORM_ASSOCIATE "an ASSOCIATE construct"

bool liveness_runs_once(const Stmt *stmt);

/* Whether the value that the variable has when the site's statement ends may be read later, by
 * this routine or by anything else. */
bool liveness_after(const Site *site, const Symbol *symbol);

/* Whether running the statement may read the value that the variable had before it. */
bool liveness_reads_first(const Unit *unit, const Stmt *stmt, const Symbol *symbol);

/* Whether every run of a routine's body sets the variable, and does not read it before. */
bool liveness_overwrites(const Unit *unit, const Stmt *body, const Symbol *symbol);

#endif
