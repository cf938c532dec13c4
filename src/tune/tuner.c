/* What the parts of one tuning job share, and turning settings into a version of the program. */
#include "tune/tuner.h"

#include "base/files.h"
#include "project/compilers.h"
#include "project/runtime.h"

#include <errno.h>
#include <string.h>

static const EmbeddedFile runtime_files[] = {
#include "replay_runtime.inc"
};

void tuner_add_runtime(Arena *arena, Delivery *delivery)
{
    for (size_t i = 0; i < G_N_ELEMENTS(runtime_files); i++)
        delivery_add(arena, delivery, runtime_files[i].name, runtime_files[i].text);
}

void tuner_select(Tuner *tuner, int workload)
{
    tuner->workload = workload;
    tuner->project = tuner->workloads[workload].project;
}

/* The other projects have to learn of the headers that the first has met. */
static void open_workloads(Tuner *tuner)
{
    const TuneOptions *options = tuner->options;
    ASSERT(options->other_workloads.count < TUNE_MAX_WORKLOADS);
    tuner->workloads[tuner->workload_count++].project = tuner->project;
    for (int i = 0; i < options->other_workloads.count; i++) {
        Project *other = options->other_workloads.items[i];
        tuner->workloads[tuner->workload_count++].project = other;
        for (int k = 0; k < tuner->units->count; k++)
            project_find_file(other, tuner->units->items[k]->source->path, NULL);
    }
}

static const char *open_store(Tuner *tuner)
{
    const char *path = tuner->options->store;
    const char *problem = path ? folder_make(tuner->arena, path_folder(tuner->arena, path)) : NULL;
    if (path && !problem)
        tuner->store = store_open(tuner->arena, path, true, &problem);
    return problem;
}

const char *tuner_open(Tuner *tuner)
{
    Arena *arena = tuner->arena;
    open_workloads(tuner);
    char *folder = arena_printf(arena, "%s/tune-XXXXXX", project_scratch(tuner->project));
    if (!g_mkdtemp(folder))
        return arena_printf(arena, "cannot make %s: %s", folder,
                            disk_explain(arena, folder, errno));
    tuner->folder = folder;
    tuner->capture_object = path_join(arena, folder, "capture.c.o");
    tuner->driver_object = path_join(arena, folder, "driver.c.o");
    tuner->bits_object = path_join(arena, folder, "bits.c.o");
    const char *problem = open_store(tuner);
    const Runtime runtime = {runtime_files,
                             G_N_ELEMENTS(runtime_files),
                             RUNTIME_OBJECT,
                             {"-std=gnu11", "-D_GNU_SOURCE"}};
    return problem ? problem : runtime_build(arena, &runtime, folder, NULL);
}

const char *tuner_new_path(Tuner *tuner, const char *stem, const char *extension)
{
    return arena_printf(tuner->arena, "%s/%s-%d%s", tuner->folder, stem, ++tuner->names_given,
                        extension);
}

double tuner_now(void)
{
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}

bool tuner_is_fixed(const Tuner *tuner, const char *parameter)
{
    for (int i = 0; i < tuner->fixed.count; i++)
        if (strcmp(tuner->fixed.items[i].name, parameter) == 0)
            return true;
    return false;
}

static Rewrite rewrite_by(__typeof__(recipe_run) *run, Arena *arena, const Tuner *tuner,
                          const Settings *settings, const StringList *only)
{
    Rewrite rewrite = {0};
    for (int i = 0; i < tuner->units->count; i++)
        VECTOR_PUSH(arena, &rewrite.units, unit_fork(arena, tuner->units->items[i]));
    Settings all = tuner->fixed;
    all.capacity = 0;
    for (int i = 0; settings && i < settings->count; i++)
        if (!tuner_is_fixed(tuner, settings->items[i].name))
            VECTOR_PUSH(arena, &all, settings->items[i]);
    rewrite.run = run(arena, tuner->recipe, tuner->context, &rewrite.units, &all, only);
    return rewrite;
}

Rewrite tuner_rewrite(Arena *arena, const Tuner *tuner, const Settings *settings,
                      const StringList *only)
{
    return rewrite_by(recipe_run, arena, tuner, settings, only);
}

Rewrite tuner_rewrite_checked(Arena *arena, const Tuner *tuner, const Settings *settings,
                              const StringList *only)
{
    return rewrite_by(recipe_run_checked, arena, tuner, settings, only);
}

Rewrite tuner_fork_rewrite(Arena *arena, const Rewrite *rewrite)
{
    Rewrite fork = {.run = rewrite->run};
    RecipeNest *nests = fork.run.nests.items =
        ARENA_ARRAY(arena, RecipeNest, rewrite->run.nests.count);
    for (int i = 0; i < rewrite->units.count; i++) {
        VECTOR_PUSH(arena, &fork.units, unit_fork(arena, rewrite->units.items[i]));
        for (int k = 0; k < fork.run.nests.count; k++)
            if (rewrite->run.nests.items[k].unit == rewrite->units.items[i]) {
                nests[k] = rewrite->run.nests.items[k];
                nests[k].unit = fork.units.items[i];
            }
    }
    return fork;
}

StringList tuner_copy_strings(Arena *arena, const StringList *strings)
{
    StringList copy = {0};
    for (int i = 0; i < strings->count; i++)
        VECTOR_PUSH(arena, &copy, arena_strdup(arena, strings->items[i]));
    return copy;
}

const ProjectFile *tuner_file(const Tuner *tuner, const Unit *unit)
{
    const ProjectFiles *files = project_files(tuner->workloads[0].project);
    const char *path = unit->source->path;
    for (int i = 0; i < files->count; i++)
        if (strcmp(files->items[i].path, path) == 0 || strcmp(files->items[i].full_path, path) == 0)
            return &files->items[i];
    UNREACHABLE();
}

Version tuner_version(Arena *arena, const Tuner *tuner, const Rewrite *rewrite)
{
    const RecipeBuild *build_options = &rewrite->run.build;
    Version version = {.compiler = build_options->compiler,
                       .flags = build_options->flags,
                       .link_objects = build_options->libraries};
    version.flags.capacity = version.link_objects.capacity = 0;
    for (int i = 0; i < rewrite->units.count; i++) {
        const Unit *unit = rewrite->units.items[i];
        if (!unit_is_changed(unit))
            continue;
        const char *path = tuner_file(tuner, unit)->path;
        VECTOR_PUSH(arena, &version.files,
                    (FileText){.path = path, .text = language_print(arena, unit)->str});
        sources_add(arena, unit, path, &version.added);
    }
    return version;
}

const char *tuner_users_path(Arena *arena, const Project *project, const ProjectFile *file)
{
    return file->patch_path ? path_join(arena, project_root(project), file->patch_path)
                            : file->full_path;
}

PatchOrigin tuner_origin(Arena *arena, const Project *project, const ProjectFile *file)
{
    PatchOrigin origin = {tuner_users_path(arena, project, file), &file->options,
                          .options = project_spec(project)->options};
    const ProjectFiles *files = project_files(project);
    for (int i = 0; i < files->count; i++)
        VECTOR_PUSH(arena, &origin.others, tuner_users_path(arena, project, &files->items[i]));
    return origin;
}

void tuner_add_exact_flags(Arena *arena, const Tuner *tuner, const RecipeBuild *build_options,
                           StringList *flags)
{
    bool wants_speed = false;
    for (int i = 0; i < build_options->flags.count; i++)
        wants_speed |= strstr(build_options->flags.items[i], "fast") ||
                       strstr(build_options->flags.items[i], "-math");
    flags->capacity = 0;
    if (!wants_speed)
        compiler_add_common_flags(arena, tuner->project, FLAGS_NO_FAST_MATH, flags);
    compiler_add_common_flags(arena, tuner->project, FLAGS_NO_CONTRACTION, flags);
}

void tuner_show(const Tuner *tuner, const char *status)
{
    if (!tuner->options->shows_progress || !tuner->diag->stream)
        return;
    const double left = tuner->deadline - tuner_now();
    g_autofree char *line = left >= 0
                                ? g_strdup_printf("%.0f s left: %s", left, status ? status : "")
                                : g_strdup_printf("finishing: %s", status ? status : "");
    fprintf(tuner->diag->stream, "\r%.78s\033[K", status ? line : "");
    fflush(tuner->diag->stream);
}
