/* Holding a refusal's advice against what it would achieve. */
#ifndef WHET_REWRITE_ADVICE_H
#define WHET_REWRITE_ADVICE_H

#include "il/refusal.h"
#include "il/unit.h"

/* Asks again the question that was refused, of a site whose unit has more facts. */
typedef const Refusal *AdviceQuestion(const Site *site, const void *context);

/* If the refusal offers a fact to state: the same with all the facts after which the question is no
 * longer refused, or with no advice if something else would still be in the way. Any other
 * refusal, and NULL, is returned as it is. */
const Refusal *advice_check(const Site *site, const Refusal *refusal, AdviceQuestion *ask,
                            const void *context);

#endif
