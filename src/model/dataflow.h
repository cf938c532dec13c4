/* Exact data flow: which write a read sees. */
#ifndef WHET_MODEL_DATAFLOW_H
#define WHET_MODEL_DATAFLOW_H

#include "model/model.h"

/* From instances to elements; kept by the model. */
typedef struct {
    isl_union_map *reads, *writes;
    isl_union_map *certain_writes; /* those of the writes that are sure to happen */
} AccessRelations;

/* The accesses of one array or, given NULL, of all that are not hidden. */
AccessRelations dataflow_relations(NestModel *model, const Array *array);

/* The pairs of a source and a later sink at one element, with no certain write between them. Sets
 * *unfed, unless that is NULL, to the sinks that may have no source. Takes none of its arguments.
 */
isl_union_map *dataflow_pairs(const AccessRelations *relations, isl_union_map *sinks,
                              isl_union_map *sources, isl_schedule *order, isl_union_set **live_in);

#endif
