/* Guards: gives a replacement the run-time checks and buffers that it relies on. */
#ifndef WHET_DRIVER_GUARDS_H
#define WHET_DRIVER_GUARDS_H

#include "rewrite/pass.h"

/* Why the verdict's needs, which are not empty, cannot be met at the site, or NULL. */
const Refusal *guards_check(const Site *site, const Verdict *verdict);

/* Installs the replacement. Its needs join the nearest guard around the site if they mean the same
 * there; else it goes into a new guard that falls back on the statement as it was. Returns the site
 * of what now stands in that statement's place. */
Site guards_install(const Site *site, const Verdict *verdict);

#endif
