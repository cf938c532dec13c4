/* How large a nest's problem is, as an expression that can be tested at run time. */
#ifndef WHET_MODEL_VOLUME_H
#define WHET_MODEL_VOLUME_H

#include "model/model.h"

/* The volume of the box around the deepest statement's instances, in floating point. Outer loops
 * that only repeat the work on the same elements do not count. NULL if it cannot be told. */
const Expr *volume_of_nest(NestModel *model);

#endif
