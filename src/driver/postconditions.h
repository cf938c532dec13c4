/* What a rewrite must leave true of the code in and around it, whichever pass proposes it: the
 * user's directives, finished code, and each loop's claim that its iterations are independent. */
#ifndef WHET_DRIVER_POSTCONDITIONS_H
#define WHET_DRIVER_POSTCONDITIONS_H

#include "rewrite/pass.h"

/* Why the verdict's replacement must not take the site's place, or NULL. */
const Refusal *postconditions_check(const Site *site, const Verdict *verdict,
                                    bool may_change_finished, bool moves_directives);

#endif
