/* What a rewrite must leave true of the code in and around it, whichever pass proposes it: the
 * user's directives, finished code, and each loop's claim that its iterations may run at once. */
#ifndef WHET_PASS_CLAIMS_H
#define WHET_PASS_CLAIMS_H

#include "pass/pass.h"

/* Why the verdict's replacement must not take the site's place, or NULL. */
const Refusal *claims_check(const Site *site, const Verdict *verdict, bool may_change_finished);

#endif
