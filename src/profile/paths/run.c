/* Runs the instrumented program, and turns the runtime's nodes into forests. */
#include "base/files.h"
#include "profile/paths/paths.h"
#include "project/runtime.h"

#define WHET_PATHS_FORMAT_ONLY
#include "whet_paths.h"

static const EmbeddedFile runtime[] = {
#include "profile_paths.inc"
};

const char *paths_write_runtime(Arena *arena, const char *folder)
{
    return runtime_write(arena, runtime, G_N_ELEMENTS(runtime), folder);
}

static const char *build_collector(Arena *arena, const PathProfile *profile, const char *folder,
                                   const char *counts, StringList *objects)
{
    const PathOptions *options = &profile->options;
    g_autofree char *escaped = g_strescape(counts, NULL);
    const Runtime collector = {
        runtime,
        G_N_ELEMENTS(runtime),
        RUNTIME_OBJECT,
        {"-O2", arena_printf(arena, "-DWHET_K=%d", options->k),
         arena_printf(arena, "-DWHET_SLABS=%d", options->uses_slabs),
         arena_printf(arena, "-DWHET_ROUTINES=%d", profile->routines.count + 1),
         arena_printf(arena, "-DWHET_NODES=%zuUL", (size_t)options->memory / sizeof(WhetNode)),
         arena_printf(arena, "-DWHET_FOLDER=\"%s\"", escaped)}};
    return runtime_build(arena, &collector, folder, objects);
}

/* The program may have written over its nodes. A path beyond the numbering invalidates one
 * routine's counts. */
static bool add_nodes(PathProfile *profile, const WhetNode *nodes, size_t room)
{
    if (room == 0)
        return true;
    if (nodes->count >= room)
        return false;
    g_autofree Sequence **sequences = g_new0(Sequence *, nodes->count + 1);
    for (size_t i = 1; i <= nodes->count; i++) {
        const WhetNode *node = &nodes[i];
        if (node->routine >= (unsigned)profile->routines.count || node->parent >= i)
            return false;
        PathRoutine *routine = &profile->routines.items[node->routine];
        if (node->depth && !routine->skipped &&
            (node->path >= routine->numbering->paths || !sequences[node->parent] ||
             nodes[node->parent].routine != node->routine))
            routine->skipped = "it took a path that is not in its control-flow graph";
        if (routine->skipped)
            continue;
        sequences[i] = node->depth
                           ? forest_extend(routine->forest, sequences[node->parent], node->path)
                           : routine->forest->sequences.items[0];
        sequences[i]->tally += (int64_t)node->count;
    }
    return true;
}

static void add_losses(PathProfile *profile, const unsigned long *totals, size_t count)
{
    for (size_t i = 1; i < count && i <= (size_t)profile->routines.count; i++)
        profile->routines.items[i - 1].lost += (int64_t)totals[i];
}

const char *paths_collect(Arena *arena, PathProfile *profile, const char *folder)
{
    StringList names = folder_list(arena, folder);
    for (int i = 0; i < names.count; i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(GMappedFile) file =
            g_mapped_file_new(path_join(arena, folder, names.items[i]), false, &error);
        if (!file)
            return arena_strdup(arena, error->message);
        const void *bytes = g_mapped_file_get_contents(file);
        size_t size = g_mapped_file_get_length(file);
        if (g_str_equal(names.items[i], "totals"))
            add_losses(profile, bytes, size / sizeof(unsigned long));
        else if (!add_nodes(profile, bytes, size / sizeof(WhetNode)))
            return "the program wrote over its path counts; look for a stray pointer";
    }
    for (int i = 0; i < profile->routines.count; i++)
        if (!profile->routines.items[i].skipped)
            forest_settle(profile->routines.items[i].forest);
    profile->runs++;
    return NULL;
}

static const char *run_original(Arena *arena, Project *project)
{
    const Build *original = project_original(project);
    Outcome outcome = project_run(arena, project, original, NULL, 0);
    return project_describe_failure(arena, project, original, &outcome);
}

/* A flag would make every file compile again, so the header is named by its path. */
static const Build *build_instrumented(Arena *arena, Project *project, Version version,
                                       const char *folder)
{
    const char *header = arena_printf(arena, "\"%s/whet_paths.h\"", folder);
    version.files.items =
        arena_copy(arena, version.files.items, sizeof(FileText) * (size_t)version.files.count);
    for (int i = 0; i < version.files.count; i++) {
        GString *text = g_string_append(arena_string(arena), version.files.items[i].text);
        g_string_replace(text, "\"whet_paths.h\"", header, 1);
        version.files.items[i].text = text->str;
    }
    return project_build_probed(arena, project, &version);
}

const char *paths_run(Arena *arena, Project *project, PathProfile *profile, Diag *diag)
{
    const char *folder = path_join(arena, project_scratch(project), "paths");
    const char *counts = path_join(arena, folder, "counts");
    Version version = profile->instrumented;
    const PathOptions *options = &profile->options;
    const char *problem =
        options->only_hot || options->is_quick ? NULL : run_original(arena, project);
    if (problem || (problem = folder_make(arena, counts)) ||
        (problem = build_collector(arena, profile, folder, counts, &version.link_objects)))
        return problem;
    const Build *build = build_instrumented(arena, project, version, folder);
    if (build->error)
        return arena_printf(arena,
                            "the instrumented program does not build; --skip leaves a routine "
                            "out, and --emit shows the source\n%s",
                            build->error);
    folder_remove(counts); /* the build may have run parts of the program */
    if ((problem = folder_make(arena, counts)))
        return problem;
    Outcome outcome = project_run(arena, project, build, NULL, options->seconds);
    if (options->is_quick && outcome.process.end == PROCESS_TIMED_OUT)
        return paths_collect(arena, profile, counts);
    if ((problem = project_describe_failure(arena, project, build, &outcome)))
        return arena_printf(arena, "with its paths counted, %s", problem);
    const char *difference = options->is_quick ? NULL : project_check(arena, project, &outcome);
    if (difference)
        diag_warning(diag, NOWHERE, "the counts are of a run that differs from the original's: %s",
                     difference);
    return paths_collect(arena, profile, counts);
}
