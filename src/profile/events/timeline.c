/* A sample stands for its thread's time since the one before. Context switches say when threads
 * run. The program waits only while none of them could run, so a busy machine does not look like a
 * sleeping program. */
#include "profile/events/timeline.h"

#include "profile/events/code/spaces.h"

typedef enum { THREAD_ASLEEP, THREAD_READY, THREAD_RUNNING } ThreadState;

typedef struct {
    uint32_t tid;
    ThreadState state;
    double since;        /* its processor time is accounted for up to here */
    double counted_from; /* the last count that came apart from a sample */
    uint64_t counts[];   /* as last read, for each processor and event */
} Thread;

struct Timeline {
    Recording *recording;
    Spaces *spaces;
    GHashTable *threads;
    int processors;
    int awake; /* threads that are ready or running */
    uint64_t start;
    double now;
    double gap_end; /* samples are missing before this time */
};

static void close_timeline(void *object)
{
    g_hash_table_unref(((Timeline *)object)->threads);
}

Timeline *timeline_new(Arena *arena, Recording *recording, int processors, uint64_t start)
{
    Timeline *timeline = ARENA_NEW(arena, Timeline);
    *timeline = (Timeline){.recording = recording,
                           .spaces = spaces_new(arena, recording),
                           .threads = g_hash_table_new_full(g_int_hash, g_int_equal, NULL, g_free),
                           .processors = processors,
                           .start = start};
    return arena_defer(arena, timeline, close_timeline);
}

static Thread *thread_of(Timeline *timeline, uint32_t tid)
{
    Thread *thread = g_hash_table_lookup(timeline->threads, &tid);
    if (!thread) {
        size_t counts = (size_t)timeline->processors * (size_t)timeline->recording->events.count;
        thread = g_malloc0(sizeof(Thread) + (counts * sizeof(uint64_t)));
        thread->tid = tid;
        g_hash_table_insert(timeline->threads, &thread->tid, thread);
    }
    return thread;
}

static void add_time(Timeline *timeline, Series series, double from, double to)
{
    double amounts[MOST_SERIES] = {0};
    amounts[series] = to - from;
    recording_add(timeline->recording, from, to, amounts, 0);
}

static void advance(Timeline *timeline, uint64_t time)
{
    double now = time > timeline->start ? (double)(time - timeline->start) / 1e6 : 0;
    if (now <= timeline->now)
        return;
    if (timeline->awake == 0)
        add_time(timeline, SERIES_WAIT, timeline->now, now);
    timeline->now = now;
}

/* Accounts for the thread's processor time up to now, and returns since when a sample can represent
 * it. Without permission to see the kernel, the timer's samples there are dropped, so the time of
 * those that are missing was spent in it. */
static double book_time(Timeline *timeline, Thread *thread)
{
    Recording *recording = timeline->recording;
    double now = timeline->now;
    double from = thread->state == THREAD_RUNNING ? thread->since : now;
    thread->since = now;
    add_time(timeline, SERIES_CPU, from, now);
    from = MAX(from, timeline->gap_end);
    double period = (double)recording->period / 1e6;
    if (recording->sees_kernel || !recording->events.items[0].is_time || now - from < 1.5 * period)
        return from;
    double amounts[MOST_SERIES] = {0};
    amounts[SERIES_SAMPLED] = amounts[SERIES_KERNEL] = amounts[SERIES_FAULT] = now - period - from;
    recording_add(recording, from, now - period, amounts, recording_symbol(recording, "(kernel)"));
    return now - period;
}

static void set_state(Timeline *timeline, Thread *thread, ThreadState state)
{
    book_time(timeline, thread);
    timeline->awake += (state != THREAD_ASLEEP) - (thread->state != THREAD_ASLEEP);
    thread->state = state;
    thread->counted_from = timeline->now;
}

static void add_counts(Timeline *timeline, Thread *thread, const RingRecord *record, double from)
{
    Recording *recording = timeline->recording;
    uint64_t *before =
        thread->counts + ((ptrdiff_t)record->sample.processor * recording->events.count);
    double amounts[MOST_SERIES] = {0};
    for (int i = 0; i < recording->events.count; i++) {
        uint64_t step = record->sample.counts[i];
        if (record->sample.is_cumulative) {
            step -= MIN(step, before[i]);
            before[i] = record->sample.counts[i];
        }
        amounts[SERIES_CLOCK + i] = (double)step / (recording->events.items[i].is_time ? 1e6 : 1);
    }
    recording_add(recording, from, timeline->now, amounts, 0);
}

static void estimate(const Mix *mix, bool in_kernel, double ms, double amounts[MOST_SERIES])
{
    amounts[SERIES_SAMPLED] = ms;
    if (in_kernel) {
        amounts[SERIES_KERNEL] = ms;
        amounts[SERIES_FAULT] = mix->entry == ENTRY_FAULT ? ms : 0;
        amounts[SERIES_ALLOCATOR] = mix->entry == ENTRY_MEMORY_CALL ? ms : 0;
        return;
    }
    static const Series series_of[] = {
        [ACTIVITY_COPY] = SERIES_COPY,       [ACTIVITY_STORE] = SERIES_STORE,
        [ACTIVITY_SCALAR] = SERIES_SCALAR,   [ACTIVITY_VECTOR] = SERIES_VECTOR,
        [ACTIVITY_CONTROL] = SERIES_CONTROL, [ACTIVITY_ALLOCATE] = SERIES_ALLOCATOR};
    if (mix->activity != ACTIVITY_OTHER)
        amounts[series_of[mix->activity]] = ms;
    amounts[SERIES_MIX_LOADS] = ms * mix->loads;
    amounts[SERIES_MIX_STORES] = ms * mix->stores;
    amounts[SERIES_MIX_SCALAR] = ms * mix->scalar;
    amounts[SERIES_MIX_VECTOR] = ms * mix->vector;
}

static void take_sample(Timeline *timeline, const RingRecord *record)
{
    Thread *thread = thread_of(timeline, record->tid);
    if (thread->state != THREAD_RUNNING)
        set_state(timeline, thread, THREAD_RUNNING);
    if (record->kind == RECORD_COUNT) {
        add_counts(timeline, thread, record, MAX(thread->counted_from, thread->since));
        thread->counted_from = timeline->now;
        return;
    }
    add_counts(timeline, thread, record, thread->since);
    double from = book_time(timeline, thread);
    Place place = spaces_find(timeline->spaces, record);
    double amounts[MOST_SERIES] = {0};
    estimate(&place.mix, record->sample.in_kernel, timeline->now - from, amounts);
    recording_add(timeline->recording, from, timeline->now, amounts, place.symbol);
    timeline->recording->samples++;
}

static void take(Timeline *timeline, const RingRecord *record)
{
    advance(timeline, record->time);
    spaces_update(timeline->spaces, record);
    switch (record->kind) {
    case RECORD_SAMPLE:
    case RECORD_COUNT:
        take_sample(timeline, record);
        break;
    case RECORD_SWITCH_IN:
    case RECORD_EXEC:
        set_state(timeline, thread_of(timeline, record->tid), THREAD_RUNNING);
        break;
    case RECORD_PREEMPTED:
    case RECORD_FORK:
        set_state(timeline, thread_of(timeline, record->tid), THREAD_READY);
        break;
    case RECORD_ASLEEP:
    case RECORD_EXIT:
        set_state(timeline, thread_of(timeline, record->tid), THREAD_ASLEEP);
        if (record->kind == RECORD_EXIT)
            g_hash_table_remove(timeline->threads, &record->tid);
        break;
    case RECORD_MAP:
        g_free(record->map.path);
        break;
    case RECORD_LOST:
        timeline->recording->lost += record->lost;
        timeline->gap_end = timeline->now;
        break;
    case RECORD_THROTTLE:
        timeline->recording->throttles++;
        break;
    case RECORD_UNTHROTTLE:
        timeline->gap_end = timeline->now;
        break;
    }
}

static int compare_times(const void *left, const void *right)
{
    const RingRecord *a = left;
    const RingRecord *b = right;
    return (a->time > b->time) - (a->time < b->time);
}

void timeline_consume(Timeline *timeline, GArray *records, uint64_t until)
{
    g_array_sort(records, compare_times);
    guint count = 0;
    while (count < records->len && g_array_index(records, RingRecord, count).time <= until)
        take(timeline, &g_array_index(records, RingRecord, count++));
    if (count > 0)
        g_array_remove_range(records, 0, count);
}

void timeline_finish(Timeline *timeline, uint64_t now)
{
    if (g_hash_table_size(timeline->threads) > 0)
        advance(timeline, now);
    GHashTableIter threads;
    g_hash_table_iter_init(&threads, timeline->threads);
    for (void *thread = NULL; g_hash_table_iter_next(&threads, NULL, &thread);)
        book_time(timeline, thread);
    recording_extend(timeline->recording, timeline->now);
}
