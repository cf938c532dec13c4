/* Whole runs with hooks around the nests: to time them, and once to save their data. */
#include "tune/replay/capture.h"

#include "base/files.h"
#include "probe/probe.h"
#include "tune/replay/capture_probes.h"

#include <string.h>

/* Samples are taken, heaviest first, until they stand for this much of a nest's time. */
static const double wanted_cover = 0.95;
static const double least_cover = 0.5;

typedef enum { HOOKS_TIME, HOOKS_CAPTURE, HOOKS_BITS } Hooks;

static Version hooked_version(Arena *arena, const Tuner *tuner, const Rewrite *rewrite,
                              const SubjectList *subjects, Hooks hooks)
{
    Version version = tuner_version(arena, tuner, rewrite);
    bool has_probes = false;
    for (int i = 0; i < subjects->count; i++) {
        const Subject *subject = subjects->items[i];
        if (subject->not_timed && hooks != HOOKS_BITS)
            continue;
        const RecipeNest *nest = &rewrite->run.nests.items[subject->nest];
        Site site = unit_find_handle(nest->unit, nest->handle);
        if (!site.stmt)
            continue;
        bool saves = hooks == HOOKS_CAPTURE && !subject->result->not_replayed;
        if (hooks == HOOKS_BITS)
            capture_probes_insert_bits(&site, subject->nest, &subject->bits.written);
        else
            capture_probes_insert(&site, subject->nest, saves ? &subject->replay.interface : NULL);
        probe_install(arena, &version, tuner_file(tuner, nest->unit)->path, nest->unit,
                      capture_probes_declarations);
        has_probes = true;
    }
    if (has_probes)
        VECTOR_PUSH(arena, &version.link_objects,
                    hooks == HOOKS_BITS ? tuner->bits_object : tuner->capture_object);
    return version;
}

Version capture_timed_version(Arena *arena, const Tuner *tuner, const Rewrite *rewrite,
                              const SubjectList *subjects)
{
    return hooked_version(arena, tuner, rewrite, subjects, HOOKS_TIME);
}

Version capture_bits_version(Arena *arena, const Tuner *tuner, const Rewrite *rewrite,
                             const SubjectList *subjects)
{
    return hooked_version(arena, tuner, rewrite, subjects, HOOKS_BITS);
}

/* A flag makes every file compile again, so warnings and C++ access control are switched off only
 * if they are in the way. */
const Build *capture_build(Arena *arena, const Tuner *tuner, const Version *version)
{
    const Build *build = project_build(arena, tuner->project, version);
    if (!build->error ||
        !g_regex_match_simple("-Werror|private|protected", build->error, G_REGEX_RAW, 0))
        return build;
    Version quiet = *version;
    quiet.flags.capacity = 0;
    VECTOR_PUSH(arena, &quiet.flags, "-w");
    if (g_regex_match_simple("private|protected", build->error, G_REGEX_RAW, 0))
        VECTOR_PUSH(arena, &quiet.flags, "-fno-access-control");
    return project_build(arena, tuner->project, &quiet);
}

static void remove_folder(void *path)
{
    folder_remove(path);
}

TimedRun capture_run(Arena *arena, Tuner *tuner, const Build *build, const RecipeBuild *wishes,
                     int64_t stop_after, double timeout)
{
    TimedRun run = {.folder = tuner_new_path(tuner, "run", "")};
    arena_defer(arena, (void *)run.folder, remove_folder);
    folder_make(arena, run.folder);
    StringList environment = wishes->environment;
    environment.capacity = 0;
    VECTOR_PUSH(arena, &environment,
                arena_printf(arena, "%s=%s", CAPTURE_FOLDER_VARIABLE, run.folder));
    VECTOR_PUSH(arena, &environment,
                arena_printf(arena, "%s=%" G_GINT64_FORMAT, CAPTURE_STOP_VARIABLE, stop_after));
    run.outcome = project_run(arena, tuner->project, build, &environment, timeout);
    return run;
}

static Tally read_tally(Arena *arena, const char *folder, const Subject *subject)
{
    Tally tally = {0};
    size_t size = 0;
    const char *bytes =
        file_read(arena, arena_printf(arena, "%s/%d.tally", folder, subject->nest), &size);
    if (bytes && size == sizeof tally)
        memcpy(&tally, bytes, sizeof tally);
    return tally.version == REPLAY_FORMAT_VERSION ? tally : (Tally){0};
}

static double tally_seconds(const Tally *tally)
{
    double seconds = 0;
    for (int i = 0; i < tally->class_count; i++)
        seconds += tally->classes[i].seconds;
    return seconds;
}

double capture_seconds(Arena *arena, const TimedRun *run, const Subject *subject)
{
    Tally tally = read_tally(arena, run->folder, subject);
    return tally_seconds(&tally);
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

static void take_samples(const Tuner *tuner, Subject *subject, Tally *tally, const char *folder)
{
    Arena *arena = tuner->arena;
    Sample *samples = &subject->replay.samples[subject->replay.sample_count];
    double total = tally_seconds(tally);
    double cover = 0;
    int count = 0;
    CallClass *class = NULL;
    while (cover < wanted_cover && count < SAMPLES_A_WORKLOAD && (class = heaviest(tally, true))) {
        const char *stem =
            arena_printf(arena, "%s/%d.%td", folder, subject->nest, class - tally->classes);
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
    subject->replay.sample_count += count;
    const CallClass *unsaved = heaviest(tally, false);
    if (count == 0 || (unsaved && cover < least_cover))
        subject->result->not_replayed = why_unsaved(arena, unsaved);
}

/* A nest's time and calls are those of the first workload that runs it. */
static void read_capture(const Tuner *tuner, Subject *subject, const char *folder)
{
    Tally tally = read_tally(tuner->arena, folder, subject);
    if (tally_seconds(&tally) <= 0)
        return;
    if (subject->calls == 0) {
        subject->seconds = tally_seconds(&tally);
        for (int i = 0; i < tally.class_count; i++)
            subject->calls += tally.classes[i].calls;
    }
    if (!subject->result->not_replayed)
        take_samples(tuner, subject, &tally, folder);
}

static void weigh_workloads(Subject *subject)
{
    if (subject->result->not_replayed)
        subject->replay.sample_count = 0;
    double total = 0;
    for (int i = 0; i < subject->replay.sample_count; i++)
        total += subject->replay.samples[i].weight;
    for (int i = 0; i < subject->replay.sample_count; i++)
        subject->replay.samples[i].weight /= total;
}

static const Build *build_hooked(Arena *arena, const Tuner *tuner, const SubjectList *subjects)
{
    Rewrite rewrite = tuner_rewrite(arena, tuner, NULL, &(StringList){0});
    Version version = hooked_version(arena, tuner, &rewrite, subjects, HOOKS_CAPTURE);
    return capture_build(arena, tuner, &version);
}

/* Takes from a subject first its capture and then its timer. Returns false if it has neither. */
static bool demote(Arena *arena, Subject *subject, const char *cause)
{
    if (subject->not_timed)
        return false;
    if (subject->result->not_replayed)
        subject->not_timed = arena_strdup(arena, cause);
    else
        subject->result->not_replayed = arena_strdup(arena, cause);
    return true;
}

/* Finds the subjects whose hooks do not compile. */
static void demote_culprits(Tuner *tuner, const SubjectList *subjects)
{
    for (int i = 0; i < subjects->count; i++) {
        Arena *arena = arena_new();
        SubjectList alone = {.items = &subjects->items[i], .count = 1};
        const char *error = NULL;
        while (!subjects->items[i]->not_timed &&
               (error = build_hooked(arena, tuner, &alone)->error))
            demote(
                tuner->arena, subjects->items[i],
                arena_printf(arena, "the program does not build with hooks around it: %s", error));
        arena_free(arena);
    }
}

static bool has_hooks(const SubjectList *subjects)
{
    for (int i = 0; i < subjects->count; i++)
        if (!subjects->items[i]->not_timed)
            return true;
    return false;
}

/* Sets the folder of the run's files. Returns why it is of no use, or NULL. */
static const char *try_capture(Tuner *tuner, const SubjectList *subjects, const char **folder)
{
    Arena *arena = tuner->arena;
    const Build *build = build_hooked(arena, tuner, subjects);
    if (build->error && !process_is_interrupted()) {
        demote_culprits(tuner, subjects);
        build = build_hooked(arena, tuner, subjects);
    }
    if (build->error)
        return arena_printf(arena, "the program does not build with hooks: %s", build->error);
    TimedRun run = capture_run(arena, tuner, build, &subjects->items[0]->original.wishes, 0, 0);
    if (run.outcome.process.end != PROCESS_EXITED)
        return arena_printf(arena, "with hooks around it the program %s",
                            process_describe_end(arena, &run.outcome.process));
    *folder = run.folder;
    return NULL;
}

static const char *capture_workload(Tuner *tuner, const SubjectList *subjects)
{
    const char *folder = tuner->workload == 0 ? tuner->options->captured : NULL;
    while (!folder && has_hooks(subjects) && !process_is_interrupted()) {
        const char *problem = try_capture(tuner, subjects, &folder);
        for (int i = 0; problem && i < subjects->count; i++)
            demote(tuner->arena, subjects->items[i], problem);
    }
    for (int i = 0; folder && i < subjects->count; i++)
        if (!subjects->items[i]->not_timed)
            read_capture(tuner, subjects->items[i], folder);
    return folder;
}

const char *capture_subjects(Tuner *tuner, const SubjectList *subjects)
{
    for (int i = 0; i < subjects->count; i++) {
        Subject *subject = subjects->items[i];
        subject->not_timed = subject->nest < CAPTURE_MAX_NESTS ? probe_obstacle(&subject->site)
                                                               : "there are too many nests";
        if (subject->result->nest.is_judged_by_runs)
            subject->not_timed = "a change to it shows in other code's time";
        if (!subject->not_timed)
            subject->replay.interface = interface_of(tuner->context->analysis, &subject->site);
        subject->result->not_replayed =
            subject->not_timed ? subject->not_timed : subject->replay.interface.problem;
    }
    const char *folder = capture_workload(tuner, subjects);
    for (int i = 1; i < tuner->workload_count; i++) {
        tuner_select(tuner, i);
        capture_workload(tuner, subjects);
    }
    tuner_select(tuner, 0);
    for (int i = 0; i < subjects->count; i++)
        weigh_workloads(subjects->items[i]);
    return folder;
}
