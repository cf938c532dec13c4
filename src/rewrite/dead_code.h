/* Removing code that has no effect. */
#ifndef WHET_REWRITE_DEAD_CODE_H
#define WHET_REWRITE_DEAD_CODE_H

#include "il/unit.h"

/* A replacement for the site's statement, without assignments that nothing reads, branches that
 * cannot be taken, and what they leave empty. With a list, it drops the assignments of those
 * variables only. */
const Stmt *dead_code_remove(const Site *site, const Stmt *replacement, const SymbolList *only);

/* The statement as it runs when `decide` gives true, false or NULL for each of its conditions and
 * their parts. Branches with labels are kept. */
const Stmt *dead_code_decide(Arena *arena, const Stmt *stmt, ExprMapper *decide, void *context);

#endif
