/* Turning forward jumps into branches. */
#ifndef WHET_REWRITE_JUMPS_H
#define WHET_REWRITE_JUMPS_H

#include "il/unit.h"

/* The index of the item at which a jump lands, or their count for the end; -1 for a jump that is to
 * stay, and for any other statement. */
typedef int JumpTarget(const Stmt *stmt, void *context);

/* Rewrites the items without those jumps, which must lead forward and stand under nothing but
 * blocks and branches. The labels that they land on are dropped, so nothing else may jump there.
 * Returns false if that would copy too much, or move a declaration or a label. */
bool jumps_remove(const Unit *unit, StmtList *items, JumpTarget *target, void *context);

#endif
