/* Opening a project, its list of files, and what is common to both ways of building. */
#include "project/internal.h"

#include "base/files.h"
#include "project/compare.h"
#include "project/interpreted.h"
#include "project/runtime.h"
#include "project/stack.h"

#include <string.h>

void strings_append(Arena *arena, StringList *list, const StringList *more)
{
    for (int i = 0; i < more->count; i++)
        VECTOR_PUSH(arena, list, more->items[i]);
}

bool strings_have_prefix(const StringList *list, const char *prefix)
{
    for (int i = 0; i < list->count; i++)
        if (g_str_has_prefix(list->items[i], prefix))
            return true;
    return false;
}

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
    return project->spec.build ? &builder_watched : &builder_direct;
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

static const char *build_and_save(Project *project, Built *built, bool afresh)
{
    Arena *arena = built->arena;
    const char *problem = NULL;
    SandboxReview review = {.must_repeat = true};
    while (review.must_repeat) {
        built->build.command = (Command){0};
        problem = builder_of(project)->build(project, built, afresh);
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

static Built *build(Arena *arena, Project *project, const Version *version, bool afresh)
{
    Built *built = ARENA_NEW(arena, Built);
    char *directory = arena_printf(arena, "%s/build-%d", project->scratch, project->builds++);
    *built = (Built){.build.directory = arena_defer(arena, directory, remove_build),
                     .arena = arena,
                     .version = *version};
    built->build.error = project->fault ? project->fault : folder_make(arena, directory);
    if (!built->build.error)
        built->build.error = build_and_save(project, built, afresh);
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

const Build *project_rebuild(Arena *arena, Project *project)
{
    return &build(arena, project, &(Version){0}, true)->build;
}

/* The results folder may also be one that the program needs, such as the current one. */
static bool holds_results(Arena *arena, const char *folder)
{
    return g_file_test(path_join(arena, folder, "result.json"), G_FILE_TEST_EXISTS) ||
           g_file_test(path_join(arena, folder, "trials.db"), G_FILE_TEST_EXISTS);
}

static void add_command(Arena *arena, StringList *commands, const char *start, StringList words)
{
    VECTOR_PUSH(arena, commands,
                arena_printf(arena, "%s %s", start ? start : "",
                             process_describe(arena, &(Command){.arguments = words})));
}

/* A build that compiles whatever it finds must not find the files that whet rewrote last time. */
static const char *open_sandbox(Project *project)
{
    Arena *arena = project->arena;
    const ProjectSpec *spec = &project->spec;
    SandboxOrder order = {project->home, .shared = spec->shared, .is_tree = spec->build != NULL,
                          .is_unconfined = spec->is_unconfined};
    const char *const texts[] = {spec->build, spec->run, spec->check};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        add_command(arena, &order.commands, texts[i], (StringList){0});
    add_command(arena, &order.commands, NULL, spec->launcher);
    add_command(arena, &order.commands, "cc", spec->flags);
    add_command(arena, &order.commands, "program", spec->arguments);
    const char *results = spec->build && spec->output ? path_real(arena, spec->output) : NULL;
    if (results && path_inside(project->home, path_folder(arena, results)) &&
        holds_results(arena, results))
        order.hidden = results;
    const char *problem = NULL;
    project->sandbox = sandbox_open(arena, &order, &problem);
    if (project->sandbox)
        project->scratch = sandbox_scratch(project->sandbox);
    return problem;
}

static void list_other_sources(Project *project)
{
    StringList all = {0};
    for (int i = 0; i < project->files.count; i++)
        if (file_kind(project->files.items[i].path) == FILE_FORTRAN)
            VECTOR_PUSH(project->arena, &all, project->files.items[i].full_path);
    for (int i = 0; i < project->files.count; i++) {
        ProjectFile *file = &project->files.items[i];
        for (int j = 0; j < all.count && file_kind(file->path) == FILE_FORTRAN; j++)
            if (all.items[j] != file->full_path)
                VECTOR_PUSH(project->arena, &file->options.other_sources, all.items[j]);
    }
}

static const char *build_original(Project *project)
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
    list_other_sources(project);
    Command guarded = {0};
    sandbox_guard(arena, project->sandbox, &guarded);
    for (int i = 0; i < project->files.count; i++)
        project->files.items[i].options.guard = guarded.confinement;
    stack_make_room(project);
    return problem;
}

Project *project_open(Arena *arena, const ProjectSpec *spec, Diag *diag)
{
    Project *project = ARENA_NEW(arena, Project);
    const char *problem = NULL, *home = path_real(arena, ".");
    *project = (Project){.arena = arena, .spec = *spec, .home = home, .root = home};
    project->reference = reference_new(arena, spec->tolerance);
    if (!home)
        problem = "the current folder no longer exists";
    else if (spec->input && !g_file_test(spec->input, G_FILE_TEST_IS_REGULAR))
        problem = arena_printf(arena, "the input file %s is missing or not a file", spec->input);
    else
        problem = open_sandbox(project);
    if (!problem) {
        problem = build_original(project);
        if (problem && g_str_has_prefix(problem, "this command"))
            problem = arena_printf(arena, "the program does not build: %s", problem);
    }
    if (!problem)
        return project;
    diag_error(diag, NOWHERE, "%s", process_is_interrupted() ? "interrupted" : problem);
    return NULL;
}

const char *project_real_path(Arena *arena, const Project *project, const char *path)
{
    const size_t skipped = strlen(project->exposed);
    if (!path_inside(project->exposed, path))
        path = arena_printf(arena, "%s%s", project->exposed,
                            sandbox_real_path(arena, project->sandbox, path));
    const char *real = path_real(arena, path);
    return real && path_inside(project->exposed, real) ? real + skipped : real;
}

static const ProjectFile *find_known(const Project *project, const char *path)
{
    Arena *arena = arena_new();
    const char *real = project_real_path(arena, project, path_join(arena, project->home, path));
    const ProjectFile *found = NULL;
    for (int i = 0; i < project->files.count && !found; i++) {
        const ProjectFile *file = &project->files.items[i];
        if (strcmp(file->path, path) == 0 ||
            (real && g_strcmp0(path_inside(project->root, real), file->patch_path) == 0))
            found = file;
    }
    arena_free(arena);
    return found;
}

/* The first compiled file that mentions the header's name; failing that, the first of all. */
static const ProjectFile *guess_includer(const Project *project, const char *header)
{
    for (int i = 0; i < project->compiled_count; i++) {
        g_autofree char *text = NULL;
        if (g_file_get_contents(project->files.items[i].full_path, &text, NULL, NULL) &&
            strstr(text, path_name(header)))
            return &project->files.items[i];
    }
    return &project->files.items[0];
}

const ProjectFile *project_find_file(Project *project, const char *path, const char *includer)
{
    Arena *arena = project->arena;
    const ProjectFile *file = find_known(project, path);
    const char *full =
        file ? NULL : project_real_path(arena, project, path_join(arena, project->home, path));
    if (!full)
        return file;
    const char *inside = path_inside(project->root, full);
    if (!inside || g_str_has_prefix(full, "/usr/include/") || g_str_has_prefix(full, "/usr/lib/") ||
        !g_file_test(path_join(arena, project->root, inside), G_FILE_TEST_IS_REGULAR))
        return NULL;
    const ProjectFile *source = includer ? find_known(project, includer) : NULL;
    if (!source)
        source = guess_includer(project, full);
    if (file_kind(source->path) == FILE_FORTRAN)
        return NULL;
    const char *near = path_inside(project->home, full);
    ProjectFile header = {near ? near : full, full, inside, source->options};
    if (project->spec.build)
        header.full_path = arena_printf(arena, "%s%s", project->exposed, full);
    header.options.includer = source->full_path;
    VECTOR_PUSH(arena, &project->files, header);
    return &project->files.items[project->files.count - 1];
}

const char *project_preload(Arena *arena, Project *project, const EmbeddedFile *source,
                            StringList *environment)
{
    const char *path = path_join(arena, project->scratch, source->name);
    const char *library = arena_printf(arena, "%s.so", path);
    if (strpbrk(library, " :"))
        return arena_printf(arena,
                            "libraries cannot be preloaded from %s, which has a space or a colon "
                            "in it; set TMPDIR to another folder",
                            project->scratch);
    if (!g_file_test(library, G_FILE_TEST_EXISTS)) {
        const Runtime runtime = {.files = source, .count = 1, .kind = RUNTIME_LIBRARY};
        const char *problem = runtime_build(arena, &runtime, project->scratch, NULL);
        if (problem)
            return problem;
    }
    const char *others = g_getenv("LD_PRELOAD"), *sanitizer = g_getenv("ASAN_OPTIONS");
    VECTOR_PUSH(arena, environment,
                arena_printf(arena, "LD_PRELOAD=%s %s", library, others ? others : ""));
    VECTOR_PUSH(arena, environment,
                arena_printf(arena, "ASAN_OPTIONS=%s:verify_asan_link_order=0",
                             sanitizer ? sanitizer : ""));
    return NULL;
}

const ProjectSpec *project_spec(const Project *project)
{
    return &project->spec;
}

Tolerance project_tolerance(const Project *project)
{
    return project->spec.tolerance;
}

const ProjectFiles *project_files(const Project *project)
{
    return &project->files;
}

const char *project_root(const Project *project)
{
    return strcmp(project->root, project->home) == 0 ? "." : project->root;
}

const StringList *project_notes(const Project *project)
{
    return &project->notes;
}

const char *project_scratch(const Project *project)
{
    return project->scratch;
}

const Build *project_original(Project *project)
{
    return &project->original->build;
}

Reference *project_reference(Project *project)
{
    return project->reference;
}

Sandbox *project_sandbox(const Project *project)
{
    return project->sandbox;
}

const char *project_fault(const Project *project)
{
    return project->fault;
}
