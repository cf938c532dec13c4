/* Chooses the clock, splits the events into groups that fit, and runs the program for each. */
#include "profile/events/record.h"

#include "base/files.h"
#include "profile/events/marks.h"
#include "profile/events/target.h"
#include "profile/events/timeline.h"

#include <errno.h>
#include <string.h>

enum {
    SAMPLES_PER_BIN = 5,
    DRAIN_MICROSECONDS = 10000,
    SETTLE_NS = 2000000, /* by then, every processor has written its records */
    EVENTS_PER_NS = 4,   /* a guess for a clock that is not time */
};

typedef struct {
    Arena *arena;
    const RecordOrder *order;
    Group base; /* the clock and page faults, which every run has */
    VECTOR(Group) groups;
    Recorded outcome;
} Session;

static uint64_t now_ns(void)
{
    return (uint64_t)g_get_monotonic_time() * 1000;
}

static bool refuse(Session *session, const char *problem)
{
    session->outcome = (Recorded){.problem = problem, .is_usage_error = true};
    return false;
}

static bool cannot_count(Session *session, const char *name, int error)
{
    session->outcome.problem = arena_printf(session->arena, "cannot count %s: %s", name,
                                            counters_explain(session->arena, error));
    return false;
}

static bool find_event(Session *session, const char *name, Event *event)
{
    const char *problem = catalog_find(session->arena, name, event);
    return !problem || refuse(session, problem);
}

static Group with_event(Arena *arena, Group group, Event event)
{
    group.events.capacity = 0;
    VECTOR_PUSH(arena, &group.events, event);
    return group;
}

/* Gives up the view of the kernel, and then the reading of groups, if the kernel insists. */
static int try_clock(Session *session, const Event *clock, const Event *faults)
{
    const RecordOrder *order = session->order;
    uint64_t period = 1000000000ULL / (uint64_t)order->rate;
    Group group = {.period = event_is_time(clock) ? period : EVENTS_PER_NS * period,
                   .rate = order->rate,
                   .pages = 1 << (g_bit_storage((gulong)order->buffer_pages) - 1),
                   .sees_kernel = !order->hides_kernel,
                   .samples_each = order->samples_each};
    if (order->period)
        group.period = order->period;
    group = with_event(session->arena, with_event(session->arena, group, *clock), *faults);
    for (;;) {
        int error = counters_try(&group);
        if ((error == EACCES || error == EPERM) && group.sees_kernel) {
            group.sees_kernel = false;
        } else if (error == EINVAL && !group.samples_each) {
            group.samples_each = true;
        } else {
            session->base = group;
            return error;
        }
    }
}

static bool choose_clock(Session *session)
{
    const char *name = session->order->clock;
    Event clock;
    Event faults;
    if (!find_event(session, name ? name : "instructions", &clock) ||
        !find_event(session, "page-faults", &faults))
        return false;
    if (strcmp(clock.name, faults.name) == 0)
        return refuse(session, "page-faults is always a series; minor-faults can be the clock");
    int error = try_clock(session, &clock, &faults);
    if (error && !name && find_event(session, "task-clock", &clock))
        error = try_clock(session, &clock, &faults);
    return !error || cannot_count(session, clock.name, error);
}

static bool is_planned(const Session *session, const char *name)
{
    for (int i = 0; i < session->groups.count; i++)
        for (int j = 0; j < session->groups.items[i].events.count; j++)
            if (strcmp(session->groups.items[i].events.items[j].name, name) == 0)
                return true;
    return false;
}

/* Into the first group that has room for it. */
static bool join_group(Session *session, const Event *event)
{
    int most = session->order->per_run ? session->order->per_run : MOST_EVENTS;
    for (int i = 0; i < session->groups.count; i++) {
        Group larger = with_event(session->arena, session->groups.items[i], *event);
        if (larger.events.count - session->base.events.count <= most &&
            counters_try(&larger) == 0) {
            session->groups.items[i] = larger;
            return true;
        }
    }
    return false;
}

static bool plan_groups(Session *session)
{
    static const char *const usual[] = {"task-clock", "context-switches", "cycles"};
    const StringList *names = &session->order->events;
    int most = MOST_EVENTS - session->base.events.count;
    if (names->count > most)
        return refuse(session,
                      arena_printf(session->arena, "at most %d events can be given", most));
    VECTOR_PUSH(session->arena, &session->groups, session->base);
    Event event;
    for (size_t i = 0; names->count == 0 && i < G_N_ELEMENTS(usual); i++)
        if (!is_planned(session, usual[i]) && find_event(session, usual[i], &event) &&
            (session->base.sees_kernel || strcmp(usual[i], "context-switches") != 0))
            join_group(session, &event);
    for (int i = 0; i < names->count; i++) {
        if (!find_event(session, names->items[i], &event))
            return false;
        if (is_planned(session, event.name) || join_group(session, &event))
            continue;
        Group group = with_event(session->arena, session->base, event);
        int error = counters_try(&group);
        if (error)
            return cannot_count(session, event.name, error);
        VECTOR_PUSH(session->arena, &session->groups, group);
    }
    if (session->order->pid && session->groups.count > 1)
        return refuse(session, "these events need several runs, which a running process cannot "
                               "give; ask for fewer");
    return true;
}

static Recording *empty_recording(const Session *session, const Group *group)
{
    Arena *arena = session->arena;
    const RecordOrder *order = session->order;
    Recording *recording = recording_new(arena, SAMPLES_PER_BIN * 1e3 / order->rate);
    recording->command = order->pid
                             ? target_describe(arena, order->pid)
                             : process_describe(arena, &(Command){.arguments = order->command});
    recording->period = group->period;
    recording->sees_kernel = group->sees_kernel;
    for (int i = 0; i < group->events.count; i++) {
        const Event *event = &group->events.items[i];
        VECTOR_PUSH(arena, &recording->events,
                    (EventTotal){event->name, 0, event_is_time(event), 1});
    }
    return recording;
}

static void warn(Recording *recording, const char *warning)
{
    VECTOR_PUSH(recording->arena, &recording->warnings, warning);
}

/* Returns the milliseconds for which the group was counting. */
static double take_totals(Recording *recording, Counters *counters)
{
    uint64_t totals[MOST_EVENTS] = {0};
    uint64_t running = counters_stop(counters, totals);
    for (int i = 0; i < recording->events.count; i++) {
        EventTotal *event = &recording->events.items[i];
        event->total = (double)totals[i] / (event->is_time ? 1e6 : 1);
    }
    return (double)running / 1e6;
}

static void check_sharing(Recording *recording, double counted_ms)
{
    double cpu = recording_stretch(recording, 0, recording_bin_count(recording)).sums[SERIES_CPU];
    if (cpu > 10 && counted_ms < 0.9 * cpu && recording->lost + recording->throttles == 0)
        warn(recording,
             arena_printf(recording->arena,
                          "events were counted for only %.0f%% of the processor time, "
                          "as when other programs use the counters; totals are not scaled",
                          100 * counted_ms / cpu));
}

/* A program that the command has just built is only in the sandbox. */
static void drain(const Sandbox *sandbox, Counters *counters, GArray *records)
{
    const guint known = records->len;
    counters_drain(counters, records);
    for (guint i = known; sandbox && i < records->len; i++) {
        RingRecord *record = &g_array_index(records, RingRecord, i);
        if (record->kind != RECORD_MAP)
            continue;
        Arena *arena = arena_new();
        g_autofree char *mapped = record->map.path;
        record->map.path = g_strdup(sandbox_locate(arena, sandbox, mapped));
        arena_free(arena);
    }
}

/* Until the program ends, the time is up, or the user interrupts. */
static void follow(const Sandbox *sandbox, Target *target, Counters *counters, Timeline *timeline,
                   GArray *records, uint64_t deadline)
{
    while (!target_has_ended(target) && !process_is_interrupted() && now_ns() < deadline) {
        g_usleep(DRAIN_MICROSECONDS);
        uint64_t settled = now_ns() - SETTLE_NS;
        drain(sandbox, counters, records);
        timeline_consume(timeline, records, settled);
    }
}

/* What is only needed during the run goes into `scratch`. Returns NULL if nothing ran. */
static Recording *run_group(Session *session, const Group *group, Arena *scratch)
{
    const RecordOrder *order = session->order;
    const char *problem = NULL;
    const char *folder =
        order->sandbox ? sandbox_scratch(order->sandbox) : folder_temporary(scratch, &problem);
    if (order->sandbox)
        problem = sandbox_enter(scratch, order->sandbox, order->state);
    if (problem) {
        session->outcome.problem = arena_strdup(session->arena, problem);
        return NULL;
    }
    const char *marks = path_absolute(scratch, folder, "marks");
    folder_remove(marks);
    Recording *recording = empty_recording(session, group);
    Counters *counters = counters_new(scratch, group);
    g_autoptr(GArray) records = g_array_new(FALSE, FALSE, sizeof(RingRecord));
    Target target;
    problem = order->pid ? target_attach(session->arena, &target, order->pid, counters, records)
                         : target_start(session->arena, &target, order, marks, counters, records);
    const uint64_t start = target.start;
    Timeline *timeline = timeline_new(scratch, recording, counters_processors(), start);
    if (problem) {
        timeline_consume(timeline, records, UINT64_MAX);
        session->outcome.problem = problem;
        return NULL;
    }
    follow(order->sandbox, &target, counters, timeline, records,
           order->seconds > 0 ? start + (uint64_t)(order->seconds * 1e9) : UINT64_MAX);
    double counted_ms = take_totals(recording, counters);
    uint64_t end = now_ns();
    if (target.is_ours && target.has_ended && !process_succeeded(&target.result) &&
        !process_is_interrupted())
        session->outcome.problem =
            arena_printf(session->arena, "%s %s", order->command.items[0],
                         process_describe_end(session->arena, &target.result));
    session->outcome.result = target.result;
    if (!target.has_ended)
        session->outcome.result.end =
            process_is_interrupted() ? PROCESS_INTERRUPTED : PROCESS_TIMED_OUT;
    drain(order->sandbox, counters, records);
    timeline_consume(timeline, records, UINT64_MAX);
    timeline_finish(timeline, end);
    target_stop(&target);
    check_sharing(recording, counted_ms);
    if (counters_are_partial(counters))
        warn(recording, "some events are counted on one kind of core only; keep the program on "
                        "that kind with taskset");
    marks_read(recording, marks, target.wall_start);
    return recording;
}

/* Runs again if the sandbox was in the command's way and has made room. */
static Recording *run_and_review(Session *session, const Group *group)
{
    Sandbox *sandbox = session->order->sandbox;
    Recording *recording = NULL;
    SandboxReview review = {.must_repeat = true};
    while (review.must_repeat) {
        session->outcome.problem = NULL;
        Arena *scratch = arena_new();
        recording = run_group(session, group, scratch);
        arena_free(scratch);
        review = sandbox ? sandbox_review(session->arena, sandbox) : (SandboxReview){0};
        review.must_repeat &= !process_is_interrupted();
    }
    if (review.full_disk || review.escape)
        session->outcome.problem = review.full_disk ? review.full_disk : review.escape;
    if (recording && review.blocked)
        warn(recording, review.blocked);
    return recording;
}

static void join_run(Recording *first, Recording *other, int run)
{
    double ratio = other->events.items[0].total / MAX(first->events.items[0].total, 1e-9);
    if (ratio < 0.9 || ratio > 1.1)
        warn(first, arena_printf(first->arena,
                                 "run %d took %.2f times the %s of the first, so its events line "
                                 "up only roughly",
                                 run, ratio, first->events.items[0].name));
    for (int i = 0; i < other->warnings.count; i++)
        warn(first, arena_printf(first->arena, "run %d: %s", run, other->warnings.items[i]));
    recording_align(first, other);
    g_free(g_array_steal(other->bins, NULL));
}

static void note_gaps(Recording *recording)
{
    if (recording->lost > 0)
        warn(recording, arena_printf(recording->arena,
                                     "%" G_GUINT64_FORMAT " records were lost to a full buffer; "
                                     "lower --rate or raise --buffer-pages",
                                     recording->lost));
    if (recording->throttles > 0)
        warn(recording, arena_printf(recording->arena,
                                     "the kernel throttled sampling %" G_GUINT64_FORMAT " times, "
                                     "so totals may be off; lower --rate or raise "
                                     "kernel.perf_event_max_sample_rate",
                                     recording->throttles));
}

Recorded record_events(Arena *arena, const RecordOrder *order, Diag *diag)
{
    Session session = {.arena = arena, .order = order};
    if (!choose_clock(&session) || !plan_groups(&session))
        return session.outcome;
    if (!session.base.sees_kernel && !order->hides_kernel)
        diag_remark(diag, NOWHERE,
                    "%s, and its events are not counted; "
                    "kernel.perf_event_paranoid=1 would show them",
                    event_is_time(session.base.events.items)
                        ? "time in the kernel is inferred"
                        : "time in the kernel is unknown without --clock task-clock");
    process_catch_interrupts();
    Recording *first = NULL;
    for (int i = 0; i < session.groups.count && !session.outcome.problem; i++) {
        if (session.groups.count > 1)
            diag_remark(diag, NOWHERE, "run %d of %d: the events do not fit in one", i + 1,
                        session.groups.count);
        Recording *recording = run_and_review(&session, &session.groups.items[i]);
        if (!first)
            first = recording;
        else if (recording && !process_is_interrupted() && !session.outcome.problem)
            join_run(first, recording, i + 1);
        if (process_is_interrupted())
            break;
    }
    if (first)
        note_gaps(first);
    session.outcome.recording = first;
    return session.outcome;
}
