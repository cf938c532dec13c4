/* Samples of the program counter, from a timer or a hardware event. */
#ifndef WHET_PROFILE_FDO_SAMPLES_H
#define WHET_PROFILE_FDO_SAMPLES_H

#include "project/project.h"

#include <stdint.h>

typedef struct {
    uint64_t offset; /* in the file */
    int weight;
} CodeSample;

typedef struct {
    const char *path;
    VECTOR(CodeSample) samples;
} SampledFile;

/* Only those in files that the project has built. */
typedef struct {
    VECTOR(SampledFile) files;
    int count;
    double period;       /* nanoseconds between two, roughly if an event sets the pace */
    const char *why_few; /* why the kernel's tick had to stand in; else NULL */
} Samples;

typedef struct Sampler Sampler;

/* Samples whatever this thread starts from now on, if it is given `environment`. A NULL event is
 * the timer. Returns NULL with a problem. */
Sampler *sampler_start(Arena *arena, Project *project, const char *event, int frequency,
                       StringList *environment, const char **problem);

/* Must follow a start. Adds what was taken to the samples, which live in `arena`. */
void sampler_stop(Arena *arena, Sampler *sampler, int weight, Samples *samples);

#endif
