/* Whole runs with probes around the nests: to time them, and once to save their data. */
#include "tune/replay/capture.h"

#include "base/files.h"
#include "probe/probe.h"
#include "tune/replay/capture_probes.h"

#include <string.h>

/* Samples are taken, heaviest first, until they stand for this much of a nest's time. */
static const double wanted_cover = 0.95;
static const double least_cover = 0.5;

typedef enum { PROBES_TIME, PROBES_CAPTURE } Probes;

static Version instrumented_version(Arena *arena, const Tuner *tuner, const Rewrite *rewrite,
                                    const TuneTargets *targets, Probes probes)
{
    Version version = tuner_version(arena, tuner, rewrite);
    bool has_probes = false;
    for (int i = 0; i < targets->count; i++) {
        const TuneTarget *target = targets->items[i];
        if (target->not_timed)
            continue;
        const RecipeNest *nest = &rewrite->run.nests.items[target->nest];
        Site site = unit_find_handle(nest->unit, nest->handle);
        if (!site.stmt)
            continue;
        bool saves = probes == PROBES_CAPTURE && !target->result->not_replayed;
        capture_probes_insert(&site, target->nest, saves ? &target->replay.interface : NULL);
        probe_install(arena, &version, tuner_file(tuner, nest->unit)->path, nest->unit,
                      capture_probes_declarations);
        has_probes = true;
    }
    if (has_probes)
        VECTOR_PUSH(arena, &version.link_objects, tuner->capture_object);
    return version;
}

Version capture_timed_version(Arena *arena, const Tuner *tuner, const Rewrite *rewrite,
                              const TuneTargets *targets)
{
    return instrumented_version(arena, tuner, rewrite, targets, PROBES_TIME);
}

static void remove_folder(void *path)
{
    folder_remove(path);
}

/* The kernel keeps a thread's processor number in the memory that glibc registers for restartable
 * sequences. A move to another processor would pass for a store of the nest's. */
static const char *without_rseq(Arena *arena, const StringList *environment)
{
    static const char key[] = "GLIBC_TUNABLES=";
    const char *others = g_getenv("GLIBC_TUNABLES");
    for (int i = 0; i < environment->count; i++)
        if (g_str_has_prefix(environment->items[i], key))
            others = environment->items[i] + strlen(key);
    return arena_printf(arena, "%sglibc.pthread.rseq=0%s%s", key, others ? ":" : "",
                        others ? others : "");
}

TimedRun capture_run(Arena *arena, Tuner *tuner, const Build *build,
                     const RecipeBuild *build_options, int64_t stop_after, double timeout)
{
    TimedRun run = {.folder = tuner_new_path(tuner, "run", "")};
    arena_defer(arena, (void *)run.folder, remove_folder);
    folder_make(arena, run.folder);
    StringList environment = build_options->environment;
    environment.capacity = 0;
    VECTOR_PUSH(arena, &environment,
                arena_printf(arena, "%s=%s", CAPTURE_FOLDER_VARIABLE, run.folder));
    VECTOR_PUSH(arena, &environment,
                arena_printf(arena, "%s=%" G_GINT64_FORMAT, CAPTURE_STOP_VARIABLE, stop_after));
    const char *tunables = without_rseq(arena, &environment);
    VECTOR_PUSH(arena, &environment, tunables);
    run.outcome = project_run(arena, tuner->project, build, &environment, timeout);
    return run;
}

Tally capture_tally(Arena *arena, const char *folder, const TuneTarget *target)
{
    Tally tally = {0};
    size_t size = 0;
    const char *bytes =
        file_read(arena, arena_printf(arena, "%s/%d.tally", folder, target->nest), &size);
    if (bytes && size == sizeof tally)
        memcpy(&tally, bytes, sizeof tally);
    return tally.version == REPLAY_FORMAT_VERSION ? tally : (Tally){0};
}

double capture_tally_seconds(const Tally *tally)
{
    double seconds = 0;
    for (int i = 0; i < tally->class_count; i++)
        seconds += tally->classes[i].seconds;
    return seconds;
}

double capture_seconds(Arena *arena, const TimedRun *run, const TuneTarget *target)
{
    Tally tally = capture_tally(arena, run->folder, target);
    return capture_tally_seconds(&tally);
}

/* The class with the most time among those that are saved, or among those that are not. */
static CallClass *heaviest(Tally *tally, bool is_saved)
{
    CallClass *found = NULL;
    for (int i = 0; i < tally->class_count; i++) {
        CallClass *class = &tally->classes[i];
        if ((class->state == SAVE_DONE) == is_saved && class->seconds > 0 &&
            (!found || class->seconds > found->seconds))
            found = class;
    }
    return found;
}

static const char *why_unsaved(Arena *arena, const CallClass *class)
{
    switch (class ? (SaveState) class->state : SAVE_NONE) {
    case SAVE_TOO_LARGE:
        return arena_printf(arena, "its data is over the limit of %d MiB a call or %d MiB a run",
                            CAPTURE_MAX_CALL_MIB, CAPTURE_MAX_RUN_MIB);
    case SAVE_UNREADABLE:
        return "some of the memory that it might touch does not exist";
    case SAVE_NO_SPACE:
        return "there is no room for its data in the temporary folder";
    case SAVE_NONE:
    case SAVE_DONE:
        break;
    }
    return "too few of its calls could be saved";
}

static void take_samples(const Tuner *tuner, TuneTarget *target, Tally *tally, const char *folder)
{
    Arena *arena = tuner->arena;
    Sample *samples = &target->replay.samples[target->replay.sample_count];
    double total = capture_tally_seconds(tally);
    double cover = 0;
    int count = 0;
    CallClass *class = NULL;
    while (cover < wanted_cover && count < SAMPLES_A_WORKLOAD && (class = heaviest(tally, true))) {
        const char *stem =
            arena_printf(arena, "%s/%d.%td", folder, target->nest, class - tally->classes);
        samples[count++] = (Sample){.input = arena_printf(arena, "%s.in", stem),
                                    .output = arena_printf(arena, "%s.out", stem),
                                    .seconds = class->sample_seconds,
                                    .weight = class->seconds / total,
                                    .workload = tuner->workload};
        cover += class->seconds / total;
        class->seconds = 0;
    }
    for (int i = 0; i < count; i++)
        samples[i].weight /= cover;
    target->replay.sample_count += count;
    const CallClass *unsaved = heaviest(tally, false);
    if (count == 0 || (unsaved && cover < least_cover))
        target->result->not_replayed = why_unsaved(arena, unsaved);
}

/* A nest's time and calls are those of the first workload that runs it. */
static void read_capture(const Tuner *tuner, TuneTarget *target, const char *folder)
{
    Tally tally = capture_tally(tuner->arena, folder, target);
    if (capture_tally_seconds(&tally) <= 0)
        return;
    if (target->calls == 0) {
        target->seconds = capture_tally_seconds(&tally);
        for (int i = 0; i < tally.class_count; i++)
            target->calls += tally.classes[i].calls;
    }
    if (!target->result->not_replayed)
        take_samples(tuner, target, &tally, folder);
}

static void weigh_workloads(TuneTarget *target)
{
    if (target->result->not_replayed)
        target->replay.sample_count = 0;
    double total = 0;
    for (int i = 0; i < target->replay.sample_count; i++)
        total += target->replay.samples[i].weight;
    for (int i = 0; i < target->replay.sample_count; i++)
        target->replay.samples[i].weight /= total;
}

static const Build *build_instrumented(Arena *arena, const Tuner *tuner, const TuneTargets *targets)
{
    Rewrite rewrite = tuner_rewrite(arena, tuner, NULL, &(StringList){0});
    Version version = instrumented_version(arena, tuner, &rewrite, targets, PROBES_CAPTURE);
    return project_build_probed(arena, tuner->project, &version);
}

/* Takes from a target first its capture and then its timer. Returns false if it has neither. */
static bool demote(Arena *arena, TuneTarget *target, const char *cause)
{
    if (target->not_timed)
        return false;
    if (target->result->not_replayed)
        target->not_timed = arena_strdup(arena, cause);
    else
        target->result->not_replayed = arena_strdup(arena, cause);
    return true;
}

/* Finds by halving the targets whose probes do not compile, where together they give this error. */
static void demote_culprits(Tuner *tuner, const TuneTargets *targets, const char *error)
{
    Arena *arena = arena_new();
    while (
        targets->count == 1 && error &&
        demote(tuner->arena, targets->items[0],
               arena_printf(arena, "the program does not build with probes around it: %s", error)))
        error = build_instrumented(arena, tuner, targets)->error;
    const int half = targets->count / 2;
    const TuneTargets parts[] = {{.items = targets->items, .count = half},
                                 {.items = targets->items + half, .count = targets->count - half}};
    for (size_t i = 0; i < G_N_ELEMENTS(parts) && half > 0 && !process_is_interrupted(); i++) {
        error = build_instrumented(arena, tuner, &parts[i])->error;
        if (error)
            demote_culprits(tuner, &parts[i], error);
    }
    arena_free(arena);
}

static bool has_probes(const TuneTargets *targets)
{
    for (int i = 0; i < targets->count; i++)
        if (!targets->items[i]->not_timed)
            return true;
    return false;
}

/* Sets the folder of the run's files. Returns why it is of no use, or NULL. */
static const char *try_capture(Tuner *tuner, const TuneTargets *targets, const char **folder)
{
    Arena *arena = tuner->arena;
    const double start = tuner_now();
    const Build *build = build_instrumented(arena, tuner, targets);
    if (tuner->build_seconds == 0) {
        tuner->build_seconds = tuner_now() - start;
        tuner->deadline += tuner->build_seconds; /* no job can do without this build */
    }
    if (build->error && !process_is_interrupted()) {
        demote_culprits(tuner, targets, build->error);
        build = build_instrumented(arena, tuner, targets);
    }
    if (build->error)
        return arena_printf(arena, "the program does not build with probes: %s", build->error);
    TimedRun run =
        capture_run(arena, tuner, build, &targets->items[0]->original.build_options, 0, 0);
    if (run.outcome.process.end != PROCESS_EXITED)
        return arena_printf(arena, "with probes around it the program %s",
                            process_describe_end(arena, &run.outcome.process));
    *folder = run.folder;
    return NULL;
}

static const char *capture_workload(Tuner *tuner, const TuneTargets *targets)
{
    const char *folder = tuner->workload == 0 ? tuner->options->captured : NULL;
    while (!folder && has_probes(targets) && !process_is_interrupted()) {
        const char *problem = try_capture(tuner, targets, &folder);
        for (int i = 0; problem && i < targets->count; i++)
            demote(tuner->arena, targets->items[i], problem);
    }
    for (int i = 0; folder && i < targets->count; i++)
        if (!targets->items[i]->not_timed)
            read_capture(tuner, targets->items[i], folder);
    return folder;
}

static const char *why_not_timed(const TuneTarget *target)
{
    if (target->result->nest.is_judged_by_runs)
        return "a change to it shows in other code's time";
    return target->nest < CAPTURE_MAX_NESTS ? probe_obstacle(&target->site)
                                            : "there are too many nests";
}

void capture_times(Tuner *tuner, const TuneTargets *targets, const char *not_replayed)
{
    for (int i = 0; i < targets->count; i++) {
        TuneTarget *target = targets->items[i];
        target->not_timed = why_not_timed(target);
        target->result->not_replayed = target->not_timed ? target->not_timed : not_replayed;
    }
    capture_workload(tuner, targets);
}

/* Whether a run would tell anything new. */
static bool wants_run(const TuneTargets *targets)
{
    for (int i = 0; i < targets->count; i++)
        if (targets->items[i]->calls == 0 || !targets->items[i]->result->not_replayed)
            return true;
    return false;
}

const char *capture_targets(Tuner *tuner, const TuneTargets *targets)
{
    for (int i = 0; i < targets->count; i++) {
        TuneTarget *target = targets->items[i];
        target->not_timed = why_not_timed(target);
        if (!target->not_timed)
            target->replay.interface = interface_of(tuner->context->analysis, &target->site);
        target->result->not_replayed =
            target->not_timed ? target->not_timed : target->replay.interface.problem;
    }
    if (!wants_run(targets))
        return NULL;
    const char *folder = capture_workload(tuner, targets);
    for (int i = 1; i < tuner->workload_count; i++) {
        tuner_select(tuner, i);
        capture_workload(tuner, targets);
    }
    tuner_select(tuner, 0);
    for (int i = 0; i < targets->count; i++)
        weigh_workloads(targets->items[i]);
    return folder;
}
