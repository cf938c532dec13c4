/* What is kept of a nest whose variants take turns on the program's own calls. */
#ifndef WHET_TUNE_SWITCH_STATE_H
#define WHET_TUNE_SWITCH_STATE_H

#include "replay_format.h"

#include <stdbool.h>

enum { SWITCH_MAX_VARIANTS = 8 };

typedef struct {
    bool is_on;
    int64_t most_calls; /* that a run has to time; 0: all */
    Tally baseline;     /* the original's calls and time in each lot; no classes until it has run */
    double run_seconds; /* of that run */
} SwitchState;

#endif
