/* What bounds a region: the causes of its samples, added up. */
#ifndef WHET_JOB_EXPLAIN_DIAGNOSIS_H
#define WHET_JOB_EXPLAIN_DIAGNOSIS_H

#include "job/survey.h"

typedef struct {
    Stall stall;         /* of the hottest stack with this cause */
    double share;        /* of the region's time */
    HotLine at;          /* that stack's innermost line of the user's; its path may be NULL */
    const char *library; /* the routine that is called there; may be NULL */
} Bound;

typedef struct {
    VECTOR(Bound) bounds; /* those with a tenth or more, the largest first; none if not known */
    double vector_share;  /* of the region's time */
} Diagnosis;

/* Of the time that survey_region_share counts. */
Diagnosis diagnosis_of_nest(Arena *arena, const Survey *survey, const HotNest *hot);
Diagnosis diagnosis_of_rest(Arena *arena, const Survey *survey, const HotRest *rest);

/* Of the own time of the nests whose flag is set. */
Diagnosis diagnosis_of_nests(Arena *arena, const Survey *survey, const bool *is_chosen);

/* The nest's routine, with its class, namespace or module. */
const char *diagnosis_routine(const Survey *survey, const HotNest *hot);

/* The original's rate over the roofline's limit for it; 0 if that is not known. */
double diagnosis_share_of_limit(const HotNest *hot, const MachinePeaks *peaks);

#endif
