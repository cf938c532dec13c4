/* The pass driver: offers a pass wherever its reach and its filter say, and installs what it
 * proposes. Sites in the routine are stale afterwards; handles are not. */
#ifndef WHET_DRIVER_DRIVER_H
#define WHET_DRIVER_DRIVER_H

#include "driver/arguments.h"
#include "driver/log.h"

/* Applies a pass in and below a statement, and returns how often it fired. If that is never, the
 * log has gained a refusal, or had the same one already; *why_not, unless NULL, is set to the
 * first. A pass that leaves the IL broken is undone and sets log->fault, which stops all passes. */
int pass_apply(const PassContext *context, const PassCall *call, const Site *target, PassLog *log,
               const Refusal **why_not);

/* Likewise, to every routine. */
int pass_apply_unit(const PassContext *context, const PassCall *call, Unit *unit, PassLog *log,
                    const Refusal **why_not);

#endif
