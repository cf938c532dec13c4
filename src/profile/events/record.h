/* Recording a program's events, in as many runs as the hardware needs. */
#ifndef WHET_PROFILE_EVENTS_RECORD_H
#define WHET_PROFILE_EVENTS_RECORD_H

#include "base/diag.h"
#include "profile/events/recording.h"
#include "project/sandbox/sandbox.h"

typedef struct {
    StringList command; /* or none, and a pid */
    int pid;
    Sandbox *sandbox;       /* where the command runs; NULL: here, unconfined */
    const Snapshot *state;  /* of the sandbox, at the start of each run */
    StringList environment; /* on top of ours */
    const char *log;        /* takes its output and errors, and it gets no input; NULL: stderr */
    StringList events;      /* besides the clock and page faults; none: a few that fit in one run */
    const char *clock;      /* NULL: instructions if they can be counted, else processor time */
    int rate;               /* samples a second */
    uint64_t period;        /* of the clock; 0: to suit the rate */
    double seconds;         /* 0: until the program ends */
    int per_run;            /* the most of `events` in one run; 0: as many as fit */
    int buffer_pages;
    bool hides_kernel, samples_each; /* both also come about when the kernel demands it */
} RecordOrder;

typedef struct {
    Recording *recording; /* NULL if nothing ran */
    const char *problem;  /* may come with a recording, as when the program failed */
    bool is_usage_error;
    ProcessResult result; /* how the command ended: only `end` and `status` */
} Recorded;

Recorded record_events(Arena *arena, const RecordOrder *order, Diag *diag);

#endif
