/* Dependences as isl relations between the statement instances of a model. */
#ifndef WHET_MODEL_PAIRS_H
#define WHET_MODEL_PAIRS_H

#include "model/model.h"

/* The pairs of instances of two statements that touch the same element, one of them writing it,
 * with the source running first. Kept by the model. */
isl_map *dependence_between(NestModel *model, const ModelStatement *source,
                            const ModelStatement *sink);

/* The pairs of instances at which two accesses touch the same element. */
isl_map *dependence_conflicts(const NestModel *model, const Access *source, const Access *sink);

/* Those of a store and a read in which the store may come first. */
isl_map *dependence_reaching(const NestModel *model, const Access *store, const Access *read);

/* Every pair of instances in which the source runs before the sink. */
isl_map *dependence_order(const ModelStatement *source, const ModelStatement *sink);

/* The pairs that agree on the counters of the `depth` outermost loops. */
isl_map *dependence_within(__isl_take isl_map *pairs, int depth);

/* A refusal that names an array and the two lines behind some of these pairs of instances.
 * `outcome` finishes the sentence: "so the loops cannot be swapped". */
const Refusal *dependence_explain(NestModel *model, const ModelStatement *source,
                                  const ModelStatement *sink, __isl_take isl_map *pairs,
                                  const char *outcome);

#endif
