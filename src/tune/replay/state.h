/* What is kept in order to replay one nest: its saved calls, and the original's results on them. */
#ifndef WHET_TUNE_REPLAY_STATE_H
#define WHET_TUNE_REPLAY_STATE_H

#include "tune/replay/shorten.h"
#include "tune/tune.h"

enum { SAMPLES_A_WORKLOAD = 4, REPLAY_MAX_SAMPLES = SAMPLES_A_WORKLOAD * TUNE_MAX_WORKLOADS };

/* A saved call. */
typedef struct {
    const char *input, *output;
    double seconds; /* of that call, in the program */
    double weight;  /* the part of the nest's time that it stands for; workloads count alike */
    int workload;
} Sample;

/* The ways in which a nest is replayed; they combine. */
enum { FORM_SHORT = 1, FORM_EXACT = 2, FORM_COUNT = 4 };

/* What the original gives in one form. */
typedef struct {
    bool is_ready;
    const char *problem;
    const char *results[REPLAY_MAX_SAMPLES];
    double seconds[REPLAY_MAX_SAMPLES];
} Baseline;

typedef struct {
    Interface interface;
    Sample samples[REPLAY_MAX_SAMPLES];
    int sample_count; /* 0 if it is tried in the program */
    const Slot *slots;
    Shortening shortening;
    Baseline baselines[FORM_COUNT];
    const char *prefix;      /* a header that is compiled ahead; "" if there can be none */
    bool amplifies_rounding; /* a large difference has turned out to be rounding alone */
} ReplayState;

#endif
