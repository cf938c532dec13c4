/* What a compiler does with arithmetic that a rewrite has made constant. */
#ifndef WHET_DRIVER_FOLDING_H
#define WHET_DRIVER_FOLDING_H

#include "rewrite/pass.h"

/* Refuses a replacement in which the compiler would compute what the program did at run time, if
 * that may fail or round otherwise. */
const Refusal *folding_check(const Site *site, const Stmt *replacement);

#endif
