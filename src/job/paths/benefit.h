/* Estimating from its source whether a nest could gain from a path profile. */
#ifndef WHET_JOB_PATHS_BENEFIT_H
#define WHET_JOB_PATHS_BENEFIT_H

#include "job/survey.h"

typedef enum {
    BENEFIT_NONE,
    BENEFIT_SIZES, /* an inner loop has a size of its own, which may be small */
    BENEFIT_PATHS, /* the data decide on branches, or on how long an inner loop runs */
} PathBenefit;

/* The next nest around a site, if that is a counted loop that only computes; else its stmt is NULL.
 */
Site benefit_loop_around(const Site *site);

/* Of the nest together with such loops around it. */
PathBenefit benefit_of(const HotNest *hot);

#endif
