/* Where a MATLAB program spends its time. Its engine's profiler knows functions but no lines, so
 * one run has a timer around each nest. */
#ifndef WHET_PROFILE_HOT_MATLAB_H
#define WHET_PROFILE_HOT_MATLAB_H

#include "profile/hot/hot.h"

/* A stack is the first line of a nest; a sample stands for a tenth of a millisecond. */
HotProfile hot_profile_matlab(Arena *arena, Project *project);

#endif
