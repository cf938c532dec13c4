/* Memory that a routine has allocated, and that only one pointer reaches. */
#ifndef WHET_EFFECTS_ALLOCATION_H
#define WHET_EFFECTS_ALLOCATION_H

#include "il/unit.h"

/* Whether a pointer of the site's routine leads to such memory, which is then apart from the
 * variable `other`, or with `is_pointee` from what `other` points to. */
bool allocation_is_apart(const Site *site, const Symbol *pointer, const Expr *other,
                         bool is_pointee);

#endif
