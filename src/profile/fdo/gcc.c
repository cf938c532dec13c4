/* gcc's route: its own arc counters, switched off for most of the run by runtime/fdo/switch.c.
 *
 * gcc names a profile after the object file. -dumpdir keeps the last part of that name only, so
 * the profile fits wherever the program is built. Where those parts may clash, the name is the
 * object's whole path, with # for each / unless the build spelled it as an absolute one; the user
 * then gets it without the checkout's own path, for -fprofile-prefix-path. */
#include "profile/fdo/feedback.h"

#include "base/files.h"
#include "profile/fdo/manifest.h"
#include "profile/fdo/stored.h"
#include "project/command_lines.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const EmbeddedFile assembler[] = {
#include "fdo_assembler.inc"
};

/* Otherwise a static routine is known by a checksum that includes the object's name. */
static const char PLAIN_IDENTS[] = "--param=profile-func-internal-id=1";

enum { FEWEST_COUNTS = 1000 };

/* A burst sees all counters at once. The others see each at other moments. */
static const double BURST_ERROR = 0.02, SCATTERED_ERROR = 0.3;

static bool is_watched(const Feedback *feedback)
{
    return project_spec(feedback->project)->build != NULL;
}

static bool has_whole_paths(const Feedback *feedback)
{
    return is_watched(feedback) && !project_has_plain_names(feedback->project);
}

static StringList profile_flags(const Feedback *feedback, const char *flag, const char *folder)
{
    Arena *arena = feedback->arena;
    if (has_whole_paths(feedback))
        return process_command(arena, arena_printf(arena, "%s=%s", flag, folder), NULL).arguments;
    return process_command(arena, flag, "-dumpdir", arena_printf(arena, "%s/", folder), NULL)
        .arguments;
}

static const char *replaced(Arena *arena, const char *text, const char *from, const char *to)
{
    GString *result = g_string_append(arena_string(arena), text);
    g_string_replace(result, from, to, 0);
    return result->str;
}

static const char *notes_path(const Feedback *feedback, const char *folder, const char *name)
{
    Arena *arena = feedback->arena;
    name = arena_printf(arena, "%.*s.gcno", (int)(strlen(name) - strlen(".gcda")), name);
    if (!has_whole_paths(feedback))
        return path_join(arena, folder, name);
    if (name[0] == '#')
        name = replaced(arena, replaced(arena, name, "#^", "#.."), "#", "/");
    return sandbox_locate(arena, project_sandbox(feedback->project), path_join(arena, "/", name));
}

static const char *add_file(Feedback *feedback, const char *folder, const char *name, int weight)
{
    Arena *arena = feedback->arena;
    int at = 0;
    while (at < feedback->units.count && strcmp(feedback->units.items[at].name, name) != 0)
        at++;
    const char *problem = NULL, *path = path_join(arena, folder, name);
    if (at == feedback->units.count) {
        VECTOR_PUSH(arena, &feedback->units, (GcovUnit){.name = name});
        problem = stored_read_notes(arena, notes_path(feedback, folder, name),
                                    &feedback->units.items[at]);
    }
    return problem ? problem
                   : stored_add(arena, path, weight, &feedback->units.items[at], &(GcovCounts){0});
}

/* Moves the counts that are in the folder into the units; without a weight it drops them. */
static const char *gather(Feedback *feedback, const char *folder, int weight)
{
    Arena *arena = feedback->arena;
    StringList names = stored_list(arena, folder);
    const char *problem =
        sandbox_enter(arena, project_sandbox(feedback->project), feedback->collecting->state);
    if (weight > 0 && names.count == 0)
        problem = "a training run left no counts: it must run what the build made, and end by "
                  "returning from main or calling exit";
    for (int i = 0; i < names.count && !problem; i++) {
        if (weight > 0)
            problem = add_file(feedback, folder, names.items[i], weight);
        folder_remove(path_join(arena, folder, names.items[i]));
    }
    return problem;
}

/* The counter that a site raises: its routine's symbol, and its place there. */
static const BinarySymbol *counter_at(const MachineRoutine *routine, const MachineStep *step,
                                      uint64_t *index)
{
    static const uint8_t increment[] = {0x48, 0xff, 0x05};
    const uint8_t *bytes = binary_bytes(routine->binary, step->address, sizeof increment);
    if (!bytes || memcmp(bytes, increment, sizeof increment) != 0)
        return NULL;
    uint64_t address = machine_operand(routine, step);
    const BinarySymbol *symbol = binary_symbol(routine->binary, address);
    *index = symbol ? (address - symbol->start) / sizeof(int64_t) : 0;
    return symbol;
}

/* Gives each counter that was switched off the counts of the machine blocks that hold its sites.
 * Static routines of one name share their counts. */
static void add_timer_counts(Feedback *feedback, int64_t warm)
{
    Arena *arena = feedback->arena;
    GHashTable *estimates = arena_string_table(arena);
    for (int i = 0; i < feedback->routines.count; i++) {
        MachineRoutine *routine = feedback->routines.items[i];
        rectify(&(Flows){(Flow *[]){&routine->flow}, 1, 0}, &(CounterGroups){0},
                (Repairs){.inconsistency = true});
        for (int j = 0; j < routine->steps.count; j++) {
            uint64_t index = 0;
            const BinarySymbol *symbol = counter_at(routine, &routine->steps.items[j], &index);
            if (!symbol)
                continue;
            char *key = arena_printf(arena, "%s %d", symbol->name, (int)index);
            size_t sum = GPOINTER_TO_SIZE(g_hash_table_lookup(estimates, key));
            g_hash_table_insert(estimates, key,
                                GSIZE_TO_POINTER(sum + (size_t)machine_count(routine, j)));
        }
    }
    for (int i = 0; i < feedback->units.count; i++)
        for (int j = 0; j < feedback->units.items[i].routines.count; j++) {
            const GcovRoutine *routine = &feedback->units.items[i].routines.items[j];
            for (int k = 0, index = 0; k < routine->flow.arcs.count; k++) {
                FlowArc *arc = &routine->flow.arcs.items[k];
                if (!arc->is_counted)
                    continue;
                g_autofree char *key = g_strdup_printf("__gcov0.%s %d", routine->name, index++);
                if (arc->count >= warm)
                    arc->count += (int64_t)GPOINTER_TO_SIZE(g_hash_table_lookup(estimates, key));
            }
        }
}

static Sampling sampling_of(const Feedback *feedback)
{
    const Collection *collection = &feedback->collection;
    int lightest = INT_MAX, heaviest = 1;
    for (int i = 0; i < collection->trainings.count; i++) {
        lightest = MIN(lightest, collection->trainings.items[i].weight);
        heaviest = MAX(heaviest, collection->trainings.items[i].weight);
    }
    Sampling sampling = {heaviest / collection->rate, SCATTERED_ERROR, lightest * collection->warm};
    if (collection->collector == COLLECT_BURSTY)
        sampling.error = BURST_ERROR;
    if (collection->collector == COLLECT_TIMER)
        sampling.unit = heaviest * feedback->samples.period;
    else if (collection->collector == COLLECT_EXACT || collection->rate >= 1)
        sampling.unit = 1;
    return sampling;
}

static const char *finish_counts(Feedback *feedback)
{
    Arena *arena = feedback->arena;
    Sampling sampling = sampling_of(feedback);
    if (feedback->collection.collector == COLLECT_TIMER) {
        const char *problem = feedback_decode(feedback);
        if (problem)
            return problem;
        add_timer_counts(feedback, sampling.exact_below);
    }
    feedback->flows = stored_flows(arena, feedback->units.items, feedback->units.count);
    double total = 0;
    for (int i = 0; i < feedback->flows.count; i++) {
        Flow *flow = feedback->flows.items[i];
        for (int j = 0; j < flow->arcs.count; j++)
            total += (double)flow->arcs.items[j].count;
        flow_set_sampling(flow, &sampling);
    }
    return total >= FEWEST_COUNTS
               ? NULL
               : arena_printf(arena,
                              "too few samples: the counters came to %.0f, and a profile needs %d; "
                              "train on a longer run",
                              total, FEWEST_COUNTS);
}

static const char *stem_of(Arena *arena, const char *path)
{
    const char *name = path_name(path), *dot = strrchr(name, '.');
    return arena_strndup(arena, name, dot ? (size_t)(dot - name) : strlen(name));
}

/* Returns how many files are compiled, or 0 with a problem if two would share a profile. */
static int count_sources(const Feedback *feedback, const char **problem)
{
    Arena *arena = feedback->arena;
    const ProjectFiles *files = project_files(feedback->project);
    GHashTable *stems = arena_string_table(arena);
    int count = 0;
    for (; count < files->count && file_is_compiled(files->items[count].path); count++) {
        const char *stem = stem_of(arena, files->items[count].path);
        if (!g_hash_table_add(stems, (void *)stem) && !is_watched(feedback))
            *problem = arena_printf(arena,
                                    "two files are called %s, and would share a profile; give the "
                                    "program by --build and --run",
                                    stem);
    }
    return count;
}

static const char *collect(Feedback *feedback)
{
    Arena *arena = feedback->arena;
    const char *folder = feedback_folder(arena, feedback),
               *tools = feedback_folder(arena, feedback);
    const char *tool = path_join(arena, tools, "as");
    const char *problem = file_write(arena, tool, assembler->text, -1);
    count_sources(feedback, &problem);
    if (problem)
        return problem;
    chmod(tool, S_IRWXU);
    StringList flags = profile_flags(feedback, "-fprofile-generate", folder);
    VECTOR_PUSH(arena, &flags, "-fno-profile-values");
    VECTOR_PUSH(arena, &flags, "-ftest-coverage");
    VECTOR_PUSH(arena, &flags, PLAIN_IDENTS);
    if (feedback->collection.collector != COLLECT_EXACT) {
        VECTOR_PUSH(arena, &flags, "-pipe");
        VECTOR_PUSH(arena, &flags, arena_printf(arena, "-B%s/", tools));
    }
    feedback->collecting = feedback_build(arena, feedback, &flags);
    if (!feedback->collecting->error)
        problem = gather(feedback, folder, 0);
    for (int i = 0; i < feedback->collection.trainings.count && !problem; i++) {
        Training training = feedback->collection.trainings.items[i];
        problem = feedback_run(feedback, feedback->collecting, training, NULL);
        if (!problem)
            problem = gather(feedback, folder, training.weight);
    }
    return problem ? problem : finish_counts(feedback);
}

GcovUnit gcc_unit_for_user(const Feedback *feedback, const GcovUnit *own)
{
    Arena *arena = feedback->arena;
    const Sandbox *sandbox = project_sandbox(feedback->project);
    GcovUnit unit = *own;
    unit.routines.items = ARENA_ARRAY(arena, GcovRoutine, own->routines.count + 1);
    for (int i = 0; i < own->routines.count; i++)
        unit.routines.items[i] = own->routines.items[i];
    if (!is_watched(feedback)) {
        const ProjectFile *file =
            &project_files(feedback->project)->items[strtol(own->name, NULL, 10)];
        unit.name = arena_printf(arena, "%s.gcda", stem_of(arena, file->path));
        gcov_respell(arena, &unit, sandbox_path(arena, sandbox, "/"), "/");
        return unit;
    }
    const char *copy = feedback->collecting->command.directory, *home = path_real(arena, ".");
    gcov_respell(arena, &unit, sandbox_relocate(arena, sandbox, home), home);
    gcov_respell(arena, &unit, copy, home);
    unit.name = own->name[0] == '#' ? replaced(arena, own->name, replaced(arena, copy, "/", "#"),
                                               replaced(arena, home, "/", "#"))
                                    : replaced(arena, own->name, copy + 1, home + 1);
    return unit;
}

static const char *mangled_home(Arena *arena)
{
    return arena_printf(arena, "%s#", replaced(arena, path_real(arena, "."), "/", "#"));
}

/* Takes the checkout's path out of the files' names. Returns whether it was in all that are
 * mangled, and in one at least. */
static bool shorten_names(Arena *arena, LedgerFiles *files)
{
    const char *home = mangled_home(arena);
    int count = 0;
    for (int i = 0; i < files->count; i++) {
        if (files->items[i].name[0] == '#' && !g_str_has_prefix(files->items[i].name, home))
            return false;
        count += files->items[i].name[0] == '#';
    }
    for (int i = 0; i < files->count; i++)
        if (files->items[i].name[0] == '#')
            files->items[i].name += strlen(home);
    return count > 0;
}

/* A routine's checksum holds its file's path as the build spells it. */
static bool has_absolute_sources(Arena *arena, const GcovUnit *unit)
{
    const char *home = path_real(arena, ".");
    for (int i = 0; i < unit->routines.count; i++)
        if (g_path_is_absolute(unit->routines.items[i].file) &&
            path_inside(home, unit->routines.items[i].file))
            return true;
    return false;
}

/* A file that no training ran has no profile. gcc's warning of that stays, as it also tells when
 * all of the profile is lost. */
static StringList use_flags(const Feedback *feedback, const char *folder, bool is_for_user)
{
    Arena *arena = feedback->arena;
    StringList flags = profile_flags(feedback, "-fprofile-use", folder);
    const char *problem = NULL;
    if (is_watched(feedback) && feedback->units.count < count_sources(feedback, &problem))
        VECTOR_PUSH(arena, &flags, "-Wno-error=missing-profile");
    else if (!is_watched(feedback) && !is_for_user)
        VECTOR_PUSH(arena, &flags, "-Werror=missing-profile");
    /* A rewritten file may be compiled by a path that differs from build to build. */
    if (!is_for_user && feedback->base.files.count > 0)
        VECTOR_PUSH(arena, &flags, MOVABLE_SOURCES);
    return flags;
}

static const char *write_profile(Feedback *feedback, const char *folder, bool is_for_user,
                                 StringList *flags)
{
    Arena *arena = feedback->arena;
    *flags = use_flags(feedback, folder, is_for_user);
    VECTOR_PUSH(arena, flags, PLAIN_IDENTS);
    if (feedback->collection.is_partial)
        VECTOR_PUSH(arena, flags, "-fprofile-partial-training");
    if (!feedback->repairs.inconsistency)
        VECTOR_PUSH(arena, flags, "-fprofile-correction");
    feedback->written = (LedgerFiles){0};
    double hot_count = flows_hot_count(&feedback->flows);
    bool is_absolute = false;
    for (int i = 0; i < feedback->units.count; i++) {
        const GcovUnit *own = &feedback->units.items[i];
        GcovUnit unit = is_for_user ? gcc_unit_for_user(feedback, own) : *own;
        GString *bytes = gcov_write_counts(arena, &unit, hot_count, NULL);
        VECTOR_PUSH(arena, &feedback->written, (LedgerFile){unit.name, bytes->str, bytes->len});
        is_absolute |= is_for_user && has_absolute_sources(arena, &unit);
    }
    if (is_absolute)
        VECTOR_PUSH(arena, flags, MOVABLE_SOURCES);
    if (is_for_user && shorten_names(arena, &feedback->written))
        VECTOR_PUSH(arena, flags,
                    arena_printf(arena, "-fprofile-prefix-path=%s/", path_real(arena, ".")));
    return NULL;
}

static const char *instrument(Feedback *feedback, const Build **counting, const Build **using)
{
    Arena *arena = feedback->arena;
    const char *folder = feedback_folder(arena, feedback);
    StringList flags = profile_flags(feedback, "-fprofile-generate", folder);
    *counting = feedback_build(arena, feedback, &flags);
    const char *problem = feedback_train(feedback, *counting);
    if (problem)
        return problem;
    flags = use_flags(feedback, folder, false);
    *using = feedback_build(arena, feedback, &flags);
    return (*using)->error;
}

const Route route_gcc = {"gcc", COLLECT_BURSTY, collect, write_profile, instrument};
