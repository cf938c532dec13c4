/* What is kept of a nest whose variants take turns on the program's own calls. */
#ifndef WHET_TUNE_SWITCH_STATE_H
#define WHET_TUNE_SWITCH_STATE_H

#include "replay_format.h"

#include <stdbool.h>

/* Of a nest in one build. It gets the most where builds are so costly that there will be few. */
enum { SWITCH_USUAL_VARIANTS = 8, SWITCH_MAX_VARIANTS = 15 };

typedef struct {
    bool is_on;
    int64_t most_calls; /* that a run has to time; 0: all */
    Tally baseline;     /* the original's calls and time in each lot; no classes until it has run */
    double run_seconds; /* of that run */
    double part;        /* of the next build and its runs, from 0 to 1 */
    double credit;      /* bytes of variants that it may still put into that build */
} SwitchState;

/* How many runs a nest may ask of one build. Only one with few calls needs several. */
static inline int switch_most_runs(const SwitchState *state)
{
    return 1 + (int)(state->part * SWITCH_USUAL_VARIANTS);
}

#endif
