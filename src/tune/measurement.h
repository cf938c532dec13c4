/* The outcome of measuring one variant once. */
#ifndef WHET_TUNE_MEASUREMENT_H
#define WHET_TUNE_MEASUREMENT_H

#include "tune/tune.h"
#include <math.h>

typedef struct {
    TrialEnd end;
    double cost;
    bool was_cut;     /* stopped early for being slow, so the cost is a lower bound */
    bool is_rounding; /* it differed only as the user's own flags allow */
    int64_t compared, differing;
    double error; /* the largest, relative to the largest magnitude in its array */
    const char *detail;
} Measurement;

static inline Measurement measurement_failure(TrialEnd end, const char *detail)
{
    return (Measurement){.end = end, .cost = INFINITY, .detail = detail};
}

#endif
