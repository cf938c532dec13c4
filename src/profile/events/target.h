/* The process that is profiled: one that whet starts, or one that is running already. */
#ifndef WHET_PROFILE_EVENTS_TARGET_H
#define WHET_PROFILE_EVENTS_TARGET_H

#include "profile/events/counters.h"
#include "profile/events/record.h"

typedef struct {
    pid_t pid;
    bool is_ours, has_ended;
    FileWatch *watch;
    uint64_t start;       /* when it was let go or attached to, on the records' clock */
    double wall_start;    /* the same, in seconds since 1970 */
    ProcessResult result; /* only `end` and `status`, once ours has ended */
} Target;

/* Each has the counters follow the process, appends to an array of RingRecord what stands for its
 * past, and returns a problem or NULL. */
const char *target_start(Arena *arena, Target *target, const RecordOrder *order,
                         const char *marks_path, Counters *counters, GArray *records);
const char *target_attach(Arena *arena, Target *target, pid_t pid, Counters *counters,
                          GArray *records);

bool target_has_ended(Target *target);

/* Ends a process that whet started, and leaves another alone. */
void target_stop(Target *target);

/* The command line of a running process. */
const char *target_describe(Arena *arena, pid_t pid);

#endif
