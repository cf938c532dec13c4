/* Where a program spends its processor time, by source line and call stack. */
#ifndef WHET_PROFILE_HOT_HOT_H
#define WHET_PROFILE_HOT_HOT_H

#include "profile/bounds/machine.h"
#include "profile/bounds/stall.h"
#include "profile/elf/frames.h"
#include "project/project.h"

typedef struct {
    Frames frames;      /* innermost first, with inlined calls opened up */
    double share;       /* of all threads' and processes' time */
    double fault_share; /* the part of that in the kernel, for page faults */
    Stall stall;
} HotStack;

typedef struct {
    const char *error; /* why the program could not be run, worded for the user; else NULL */
    VECTOR(HotStack) stacks;
    int samples;
    double seconds; /* that the run took */
    ProcessUsage usage;
    Caches caches; /* by which the stalls were judged */
} HotProfile;

/* Runs the original, once unless it is short. That also records the project's reference output. */
HotProfile hot_profile(Arena *arena, Project *project);

#endif
