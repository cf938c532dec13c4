/* Records as a processor with hardware counters writes them, from the ring to the series. */
#include "profile/events/timeline.h"
#include "support/unit_support.h"

#include <string.h>

enum { SIZE = 512, THREAD = 0x7ffffff0, MS = 1000000 };

/* No process has this number. */
#define TASK ((uint64_t)THREAD << 32 | THREAD)

typedef struct {
    struct perf_event_mmap_page control;
    uint8_t data[SIZE];
    Ring ring;
    Recording *recording;
    Timeline *timeline;
} Rig;

static Rig *new_rig(Arena *arena)
{
    Rig *rig = ARENA_NEW(arena, Rig);
    rig->ring = (Ring){&rig->control, rig->data, SIZE, 0, NULL};
    rig->recording = recording_new(arena, 1);
    rig->recording->period = 100000;
    static const char *const names[] = {"instructions", "page-faults", "loads"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        VECTOR_PUSH(arena, &rig->recording->events, (EventTotal){.name = names[i]});
    rig->timeline = timeline_new(arena, rig->recording, 2, 0);
    return rig;
}

static void put_bytes(Rig *rig, const void *bytes, size_t size)
{
    for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
        memcpy(rig->data + (rig->control.data_head % SIZE), (const uint8_t *)bytes + at,
               sizeof(uint64_t));
        rig->control.data_head += sizeof(uint64_t);
    }
}

static void put_record(Rig *rig, uint32_t type, uint16_t misc, const uint64_t *words, size_t size)
{
    struct perf_event_header header = {type, misc, (uint16_t)(sizeof header + size)};
    put_bytes(rig, &header, sizeof header);
    put_bytes(rig, words, size);
}

#define PUT(rig, type, misc, ...)                                                                  \
    put_record(rig, type, misc, (uint64_t[]){__VA_ARGS__}, sizeof((uint64_t[]){__VA_ARGS__}))

static void put_sample(Rig *rig, uint64_t ms, uint64_t instructions, uint64_t loads)
{
    PUT(rig, PERF_RECORD_SAMPLE, PERF_RECORD_MISC_USER, 1, 0x1000, TASK, ms * MS, 3, 0,
        instructions, 0, loads, PERF_SAMPLE_REGS_ABI_64, 0x1000);
}

static void put_switch(Rig *rig, uint64_t ms, uint16_t misc)
{
    PUT(rig, PERF_RECORD_SWITCH, misc, TASK, ms * MS, 1);
}

static Stretch consume(Rig *rig)
{
    g_autoptr(GArray) records = g_array_new(FALSE, FALSE, sizeof(RingRecord));
    ring_drain(&rig->ring, records);
    assert_int_equal(rig->control.data_tail, rig->control.data_head);
    timeline_consume(rig->timeline, records, UINT64_MAX);
    return recording_stretch(rig->recording, 0, recording_bin_count(rig->recording));
}

static void reads_groups_across_the_wrap(void **state)
{
    Rig *rig = new_rig(*state);
    put_switch(rig, 0, 0);
    for (uint64_t i = 1; i <= 100; i++) {
        put_sample(rig, i, 100000 * i, i <= 50 ? 7 * i : 350);
        consume(rig);
    }
    assert_int_equal(rig->recording->samples, 100);
    assert_float_equal(consume(rig).sums[SERIES_CLOCK], 1e7, 1);
    assert_float_equal(recording_stretch(rig->recording, 0, 50).sums[SERIES_CLOCK + 2], 350, 0.01);
    assert_float_equal(recording_stretch(rig->recording, 50, 100).sums[SERIES_CLOCK + 2], 0, 0.01);
}

static void counts_each_processor_apart(void **state)
{
    Rig *rig = new_rig(*state);
    put_sample(rig, 1, 500000, 50);
    consume(rig);
    rig->ring.processor = 1;
    put_sample(rig, 2, 100000, 10);
    assert_float_equal(consume(rig).sums[SERIES_CLOCK + 2], 60, 0.01);
}

static void tells_sleep_from_preemption_in_any_order(void **state)
{
    Rig *rig = new_rig(*state);
    put_switch(rig, 40, PERF_RECORD_MISC_SWITCH_OUT);
    put_switch(rig, 47, 0);
    put_switch(rig, 0, 0);
    put_switch(rig, 10, PERF_RECORD_MISC_SWITCH_OUT | PERF_RECORD_MISC_SWITCH_OUT_PREEMPT);
    put_switch(rig, 30, 0);
    Stretch all = consume(rig);
    assert_float_equal(all.sums[SERIES_CPU], 20, 0.01);
    assert_float_equal(all.sums[SERIES_WAIT], 7, 0.01);
}

static void reports_gaps_and_guesses_nothing_in_them(void **state)
{
    Rig *rig = new_rig(*state);
    put_switch(rig, 0, 0);
    PUT(rig, PERF_RECORD_LOST, 0, 1, 12, TASK, 5ULL * MS, 1);
    PUT(rig, PERF_RECORD_LOST_SAMPLES, 0, 3, TASK, 5ULL * MS, 1);
    PUT(rig, PERF_RECORD_THROTTLE, 0, 6ULL * MS, 1, 1, TASK, 6ULL * MS, 1);
    PUT(rig, PERF_RECORD_UNTHROTTLE, 0, 9ULL * MS, 1, 1, TASK, 9ULL * MS, 1);
    PUT(rig, PERF_RECORD_KSYMBOL, 0, 0, TASK, 9ULL * MS, 1);
    put_sample(rig, 10, 900000, 0);
    Stretch all = consume(rig);
    assert_int_equal(rig->recording->lost, 15);
    assert_int_equal(rig->recording->throttles, 1);
    assert_float_equal(all.sums[SERIES_SAMPLED], 1, 0.01);
    assert_float_equal(all.sums[SERIES_CLOCK], 900000, 1);
}

static void adds_the_periods_of_events_that_sample_themselves(void **state)
{
    Rig *rig = new_rig(*state);
    uint64_t id = 77;
    int place = 2;
    g_autoptr(GHashTable) places = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_hash_table_insert(places, &id, &place);
    rig->ring.places = places;
    for (uint64_t ms = 1; ms <= 3; ms++)
        PUT(rig, PERF_RECORD_SAMPLE, PERF_RECORD_MISC_USER, id, 0x1000, TASK, ms * MS, 40, 0);
    assert_float_equal(consume(rig).sums[SERIES_CLOCK + 2], 120, 0.01);
    assert_int_equal(rig->recording->samples, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(reads_groups_across_the_wrap),
        ARENA_TEST(counts_each_processor_apart),
        ARENA_TEST(tells_sleep_from_preemption_in_any_order),
        ARENA_TEST(reports_gaps_and_guesses_nothing_in_them),
        ARENA_TEST(adds_the_periods_of_events_that_sample_themselves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
