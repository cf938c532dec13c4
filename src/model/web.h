/* Webs: the accesses of a variable that def-use chains connect, and how long those values live.
 */
#ifndef WHET_MODEL_WEB_H
#define WHET_MODEL_WEB_H

#include "model/model.h"

typedef struct {
    AccessList accesses; /* in source order */
    int depth;           /* no value passes between iterations of this many outermost loops */
    isl_union_set *last_writes; /* instances whose value outlives the nest; kept by the model */
} Web;

typedef VECTOR(Web) WebList;

/* The webs of an array. One that may read a value from before the nest has depth 0. `schedule` is
 * the source's order. */
WebList web_find(NestModel *model, const Array *array, __isl_keep isl_schedule *schedule);

#endif
