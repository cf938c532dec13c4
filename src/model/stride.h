/* What it costs to run a loop innermost: the strides of its accesses, and whether it carries a
 * recurrence. */
#ifndef WHET_MODEL_STRIDE_H
#define WHET_MODEL_STRIDE_H

#include "model/model.h"

typedef enum { STRIDE_NONE, STRIDE_UNIT, STRIDE_FAR } Stride;

Stride stride_of(const Access *access, int depth);

/* The statement's memory cost an iteration, in units of one contiguous access. */
int stride_cost(const ModelStatement *statement, int depth);

/* The dependences between two statements of one body that run along this loop alone. */
isl_map *stride_carried(NestModel *model, const ModelStatement *source, const ModelStatement *sink,
                        int depth);

/* Whether those of a statement on itself form long chains. */
bool stride_is_chained(NestModel *model, const ModelStatement *statement, int depth);

/* stride_cost, and more where the statement is a recurrence. */
int stride_inner_cost(NestModel *model, const ModelStatement *statement, int depth);

#endif
