/* Building a version of the program in the sandbox: what is common to all the builders. */
#include "project/internal.h"

#include "base/files.h"
#include "project/interpreted.h"
#include "project/stack.h"

#include <string.h>

const FileText *version_file(const Version *version, const char *path)
{
    for (int i = 0; i < version->files.count; i++)
        if (strcmp(version->files.items[i].path, path) == 0)
            return &version->files.items[i];
    return NULL;
}

bool version_has_header(const Project *project, const Version *version)
{
    for (int i = project->compiled_count; i < project->files.count; i++)
        if (version_file(version, project->files.items[i].path))
            return true;
    return false;
}

static void remove_build(void *directory)
{
    folder_remove(directory);
}

static const Builder *builder_of(const Project *project)
{
    if (interpreted_is(&project->spec))
        return &builder_interpreted;
    return project->spec.build ? &builder_intercept : &builder_direct;
}

Command project_shell(Arena *arena, const Project *project, const char *text)
{
    Command command =
        process_command(arena, "sh", "-c", sandbox_relocate(arena, project->sandbox, text), NULL);
    command.timeout = project->spec.timeout;
    sandbox_confine(arena, project->sandbox, &command);
    return command;
}

const char *project_place_of(Arena *arena, const Project *project, const ProjectFile *file)
{
    if (project->spec.build)
        return path_join(arena, project->home, file->patch_path);
    const char *folder = path_folder(arena, file->full_path), *real = path_real(arena, folder);
    return path_join(arena, real ? real : folder, path_name(file->full_path));
}

const char *project_put_version(Project *project, const Built *built, const Snapshot *state,
                                bool touches_all)
{
    Arena *arena = built->arena;
    Layer *layer = sandbox_layer(project->sandbox);
    StringList places = {0};
    for (int i = 0; i < project->files.count; i++) {
        VECTOR_PUSH(arena, &places, project_place_of(arena, project, &project->files.items[i]));
        layer_adopt(layer, path_folder(arena, places.items[i]));
    }
    const char *problem = sandbox_enter(arena, project->sandbox, state);
    for (int i = 0; i < places.count && !problem; i++) {
        const FileText *text = version_file(&built->version, project->files.items[i].path);
        if (text || touches_all)
            problem = layer_put(arena, layer, places.items[i], text ? text->text : NULL);
    }
    return problem;
}

const char *project_take_review(Project *project, const SandboxReview *review, bool has_failed)
{
    Arena *arena = project->arena;
    const char *fault =
        review->full_disk ? review->full_disk : (has_failed ? review->escape : NULL);
    if (fault && !project->fault)
        project->fault = arena_strdup(arena, fault);
    if (review->blocked && !has_failed && !project->has_noted_block) {
        VECTOR_PUSH(arena, &project->notes, arena_strdup(arena, review->blocked));
        project->has_noted_block = true;
    }
    return has_failed ? review->blocked : NULL;
}

static const char *build_and_save(Project *project, Built *built, bool from_scratch)
{
    Arena *arena = built->arena;
    const char *problem = NULL;
    SandboxReview review = {.must_repeat = true};
    while (review.must_repeat) {
        built->build.command = (Command){0};
        problem = builder_of(project)->build(project, built, from_scratch);
        review = sandbox_review(arena, project->sandbox);
    }
    const char *cause = project_take_review(project, &review, problem != NULL);
    if (project->fault)
        return project->fault;
    if (problem)
        return cause ? arena_printf(arena, "%s\n%s", problem, cause) : problem;
    built->build.state =
        layer_save(arena, sandbox_layer(project->sandbox),
                   project->original ? project->original->build.state : project->pristine,
                   path_join(arena, built->build.directory, "made"), &problem);
    if (problem)
        project->fault = arena_strdup(project->arena, problem);
    return problem;
}

static Built *build(Arena *arena, Project *project, const Version *version, bool from_scratch)
{
    Built *built = ARENA_NEW(arena, Built);
    char *directory = arena_printf(arena, "%s/build-%d", project->scratch, project->builds++);
    *built = (Built){.build.directory = arena_defer(arena, directory, remove_build),
                     .arena = arena,
                     .version = *version};
    built->build.error = project->fault ? project->fault : folder_make(arena, directory);
    const gint64 start = g_get_monotonic_time();
    if (!built->build.error)
        built->build.error = build_and_save(project, built, from_scratch);
    built->build.seconds = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
    Command *command = &built->build.command;
    sandbox_confine(arena, project->sandbox, command);
    command->input = project->spec.input;
    command->timeout = project->spec.timeout;
    if (project->spec.threads > 0)
        VECTOR_PUSH(arena, &command->environment,
                    arena_printf(arena, "OMP_NUM_THREADS=%d", project->spec.threads));
    return built;
}

const Build *project_build(Arena *arena, Project *project, const Version *version)
{
    if (version->files.count + version->flags.count + version->link_objects.count == 0 &&
        !version->compiler)
        return project_original(project);
    return &build(arena, project, version, false)->build;
}

/* A flag makes every file compile again, so warnings and C++ access control are switched off only
 * if they are in the way. */
const Build *project_build_probed(Arena *arena, Project *project, const Version *version)
{
    Version trial = *version;
    trial.is_trial = true;
    const Build *first = project_build(arena, project, &trial);
    if (!first->error ||
        !g_regex_match_simple("-Werror|private|protected", first->error, G_REGEX_RAW, 0))
        return first;
    trial.flags.capacity = 0;
    VECTOR_PUSH(arena, &trial.flags, "-w");
    if (g_regex_match_simple("private|protected", first->error, G_REGEX_RAW, 0))
        VECTOR_PUSH(arena, &trial.flags, "-fno-access-control");
    return project_build(arena, project, &trial);
}

const Build *project_rebuild(Arena *arena, Project *project)
{
    return &build(arena, project, &(Version){0}, true)->build;
}

const char *project_build_original(Project *project)
{
    Arena *arena = project->arena;
    const Builder *builder = builder_of(project);
    const char *problem = builder->prepare(project);
    if (problem)
        return problem;
    Built *original = build(arena, project, &(Version){0}, true);
    if (original->build.error)
        return original->build.error;
    project->original = original;
    project->exposed = path_join(arena, project->scratch, "built");
    problem = layer_expose(arena, sandbox_layer(project->sandbox), original->build.state,
                           project->exposed);
    if (!problem && builder->learn)
        problem = builder->learn(project);
    project_list_other_sources(project);
    Command guarded = {0};
    sandbox_guard(arena, project->sandbox, &guarded);
    for (int i = 0; i < project->files.count; i++)
        project->files.items[i].options.guard = guarded.confinement;
    stack_make_room(project);
    return problem;
}
