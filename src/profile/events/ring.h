/* The records that the kernel writes into a ring buffer, as perf_event_open(2) lays them out. */
#ifndef WHET_PROFILE_EVENTS_RING_H
#define WHET_PROFILE_EVENTS_RING_H

#include "profile/events/recording.h"

#include "profile/elf/mappings.h"

#include <linux/perf_event.h>

/* What every event is opened with, besides PERF_SAMPLE_READ or PERF_SAMPLE_PERIOD. */
#define RING_SAMPLE_TYPE                                                                           \
    (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME |                \
     PERF_SAMPLE_REGS_USER)
#define RING_READ_FORMAT (PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_RUNNING)

typedef enum {
    RECORD_SAMPLE,
    RECORD_COUNT, /* an event other than the clock has reached a period of its own */
    RECORD_SWITCH_IN,
    RECORD_PREEMPTED,
    RECORD_ASLEEP,
    RECORD_FORK,
    RECORD_EXEC,
    RECORD_EXIT,
    RECORD_MAP,
    RECORD_LOST,
    RECORD_THROTTLE,
    RECORD_UNTHROTTLE,
} RecordKind;

typedef struct {
    RecordKind kind;
    uint32_t pid, tid;
    uint64_t time; /* nanoseconds of CLOCK_MONOTONIC */
    union {
        struct {
            uint64_t address; /* in the program, even if the sample fell in the kernel */
            bool in_kernel;
            bool is_cumulative; /* counts are the thread's totals on this processor, not steps */
            int processor;
            uint64_t counts[MOST_EVENTS];
        } sample;
        uint32_t parent;
        MapRecord map; /* the record owns the path */
        uint64_t lost;
    };
} RingRecord;

typedef struct {
    struct perf_event_mmap_page *control;
    const uint8_t *data;
    size_t size; /* a power of two */
    int processor;
    /* NULL if samples read the whole group. Otherwise each event's id, to its place in the group.
     */
    GHashTable *places;
} Ring;

/* Appends the waiting records to an array of RingRecord, and gives their room back to the kernel.
 */
void ring_drain(const Ring *ring, GArray *records);

#endif
