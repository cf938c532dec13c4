/* What the text of a nest says of the use of counting its paths. */
#ifndef WHET_JOB_PATHS_PROSPECT_H
#define WHET_JOB_PATHS_PROSPECT_H

#include "job/survey.h"

typedef enum {
    PROSPECT_NONE,
    PROSPECT_SIZES, /* an inner loop has a size of its own, which may be small */
    PROSPECT_PATHS, /* the data decide on branches, or on how long an inner loop runs */
} Prospect;

/* The next nest around a site, if that is a counted loop that only computes; else its stmt is NULL.
 */
Site prospect_loop_around(const Site *site);

/* Of the nest together with such loops around it. */
Prospect prospect_of(const HotNest *hot);

#endif
