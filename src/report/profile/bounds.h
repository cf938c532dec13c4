/* What bounds a region, in words and in JSON. */
#ifndef WHET_REPORT_PROFILE_BOUNDS_H
#define WHET_REPORT_PROFILE_BOUNDS_H

#include "base/json.h"
#include "job/explain/diagnosis.h"

/* "division 71% (line 12), branches 15% (line 14); 0% in vectors", or NULL if nothing is known.
 * A line is given with its file unless that is `path`. */
const char *bounds_describe(Arena *arena, const Diagnosis *diagnosis, const char *path);

/* The first cause alone, as "main memory", and the change to a program that usually helps against
 * it. Either may be NULL. */
const char *bounds_first(const Diagnosis *diagnosis);
const char *bounds_remedy(const Diagnosis *diagnosis);

/* As bounds_describe for a nest, with how near it comes to the machine's limit. */
const char *bounds_describe_nest(Arena *arena, const Survey *survey, const HotNest *hot,
                                 const MachinePeaks *peaks);

/* Sets "bounds" and "vector_share". */
void bounds_add_json(const Diagnosis *diagnosis, json_t *object);

#endif
