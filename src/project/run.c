/* Running a built version, gathering its results, and judging them against the original's. */
#include "project/internal.h"

#include "base/files.h"
#include "project/binary.h"
#include "project/compare.h"
#include "project/interpreted.h"

#include <fnmatch.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static const EmbeddedFile false_clock[] = {
#include "project_clock.inc"
};

/* A changed version that takes this much longer than the original is taken to hang. */
static const double PATIENCE_FACTOR = 10, PATIENCE_SECONDS = 20;

const char *project_enter(Arena *arena, Project *project, const Build *build)
{
    return mirror_restore(arena, &project->mirror, ((const Built *)build)->state);
}

void project_leave(Arena *arena, Project *project)
{
    project_enter(arena, project, project_original(project));
}

const char *project_relocate(Arena *arena, const Project *project, const char *text)
{
    GString *moved = g_string_append(arena_string(arena), text);
    mirror_relocate(&project->mirror, moved);
    return moved->str;
}

static bool matches(const char *pattern, const char *path)
{
    while (g_str_has_prefix(pattern, "./"))
        pattern += 2;
    return fnmatch(pattern, path, FNM_LEADING_DIR) == 0;
}

static bool is_compared(const ProjectSpec *spec, const char *path)
{
    for (int i = 0; i < spec->compared.count; i++)
        if (matches(spec->compared.items[i], path))
            return true;
    return spec->compared.count == 0;
}

static FileText read_result(Arena *arena, const Project *project, const char *path)
{
    g_autoptr(GMappedFile) file =
        g_mapped_file_new(path_join(arena, project->mirror.path, path), FALSE, NULL);
    size_t size = file ? g_mapped_file_get_length(file) : 0;
    const char *bytes = size > 0 ? g_mapped_file_get_contents(file) : "";
    return binary_keep(arena, path, bytes, size);
}

/* Each version's program has a path of its own, which it may print. */
static void hide_directory(Arena *arena, const Build *build, const char **text, size_t *size)
{
    if (strlen(*text) != *size || !strstr(*text, build->directory))
        return;
    GString *hidden = g_string_append(arena_string(arena), *text);
    g_string_replace(hidden, build->directory, ".", 0);
    *text = hidden->str;
    *size = hidden->len;
}

static const char *run_check(Arena *arena, const Project *project, const ProcessResult *run)
{
    Command command = project_shell(arena, project, project->spec.check);
    command.input = path_join(arena, project->scratch, "checked-output");
    const char *problem = file_write(arena, command.input, run->output, (gssize)run->output_size);
    if (problem)
        return problem;
    ProcessResult result = process_run(arena, &command);
    Command shown = process_command(arena, "sh", "-c", project->spec.check, NULL);
    return process_succeeded(&result) ? NULL : process_describe_failure(arena, &shown, &result);
}

static double time_limit(const Project *project, const Built *built)
{
    const Reference *reference = project->reference;
    if (built->version.files.count == 0 || reference_runs(reference) == 0)
        return project->spec.timeout;
    return PATIENCE_SECONDS + (PATIENCE_FACTOR * reference_seconds(reference));
}

/* What a run writes through a link is the user's own file, and a result like any other. */
static void add_linked_results(Arena *arena, Project *project, struct timespec start,
                               StringList *written)
{
    if (!project->linked_results) {
        const StringList found = mirror_written_behind_links(
            project->arena, &project->mirror, project->pristine, project->scratch, start);
        project->linked_results = arena_copy(project->arena, &found, sizeof found);
        if (found.count > 0)
            VECTOR_PUSH(project->arena, &project->notes,
                        arena_printf(project->arena,
                                     "every run overwrites your own %s, which is behind a link or "
                                     "too large to copy",
                                     found.items[0]));
    }
    for (int i = 0; i < project->linked_results->count; i++) {
        const char *path = project->linked_results->items[i];
        const char *full = path_join(arena, project->mirror.path, path);
        const char *real = path_real(arena, full);
        if (real && !path_inside(project->scratch, real) && mirror_is_written_since(full, start))
            VECTOR_PUSH(arena, written, path);
    }
}

Outcome project_run(Arena *arena, Project *project, const Build *build,
                    const StringList *environment, double timeout)
{
    const Built *built = (const Built *)build;
    const char *problem = build->error ? build->error : project_enter(arena, project, build);
    if (problem)
        return (Outcome){.process = {.end = PROCESS_NOT_STARTED,
                                     .output = "",
                                     .errors = problem,
                                     .errors_size = strlen(problem)}};
    Command command = build->command;
    command.timeout = timeout > 0 ? timeout : time_limit(project, built);
    if (timeout > 0 && interpreted_is(&project->spec))
        command.timeout += INTERPRETED_START_SECONDS;
    command.environment.capacity = 0;
    if (environment)
        strings_append(arena, &command.environment, environment);
    struct timespec start;
    clock_gettime(CLOCK_REALTIME_COARSE, &start);
    Outcome outcome = {.process = process_run(arena, &command)};
    hide_directory(arena, build, &outcome.process.output, &outcome.process.output_size);
    hide_directory(arena, build, &outcome.process.errors, &outcome.process.errors_size);
    StringList written = mirror_changes(arena, &project->mirror, built->state);
    add_linked_results(arena, project, start, &written);
    for (int i = 0; i < written.count; i++)
        if (is_compared(&project->spec, written.items[i]))
            VECTOR_PUSH(arena, &outcome.files, read_result(arena, project, written.items[i]));
    if (interpreted_is(&project->spec))
        interpreted_collect(arena, build, &outcome);
    bool has_succeeded = process_succeeded(&outcome.process);
    if (project->spec.check && has_succeeded)
        outcome.failed_check = run_check(arena, project, &outcome.process);
    if (built == project->original && !environment && has_succeeded)
        reference_learn(project->reference, &outcome);
    if (built->state != project->original->state)
        project_leave(arena, project);
    return outcome;
}

static const char *find_unwritten(const ProjectSpec *spec, const Outcome *outcome)
{
    for (int i = 0; i < spec->compared.count; i++) {
        bool is_written = false;
        for (int j = 0; j < outcome->files.count; j++)
            is_written |= matches(spec->compared.items[i], outcome->files.items[j].path);
        if (!is_written)
            return spec->compared.items[i];
    }
    return NULL;
}

static const char *advice_on(const ProjectSpec *spec, const ProcessResult *result)
{
    if (result->end == PROCESS_TIMED_OUT)
        return "\ngive it a smaller input, or more time with --timeout";
    const bool has_input = spec->run || spec->input || spec->arguments.count > 0;
    return has_input ? "" : "\nif it needs input, give that with --args or --stdin";
}

const char *project_describe_failure(Arena *arena, const Project *project, const Build *build,
                                     const Outcome *outcome)
{
    const ProcessResult *result = &outcome->process;
    if (result->end == PROCESS_INTERRUPTED)
        return "interrupted";
    if (!process_succeeded(result)) {
        Command shown = build->command;
        if (project->spec.run)
            shown.arguments = process_command(arena, "sh", "-c", project->spec.run, NULL).arguments;
        const char *text = process_describe_failure(arena, &shown, result);
        size_t size = strlen(text);
        hide_directory(arena, build, &text, &size);
        return arena_printf(arena, "the program fails as it is: %s%s", text,
                            advice_on(&project->spec, result));
    }
    if (outcome->failed_check)
        return arena_printf(arena, "the program fails --check as it is: %s", outcome->failed_check);
    const char *unwritten = find_unwritten(&project->spec, outcome);
    if (unwritten)
        return arena_printf(
            arena, "the program wrote no file in this folder that matches --compare %s", unwritten);
    return NULL;
}

/* One run of the original, compiled anew and with its clocks running fast, shows both the compile
 * dates and the timers. */
static void look_for_timers(Project *project)
{
    Arena *arena = arena_new();
    const Build *again = project_rebuild(arena, project);
    StringList environment = {0};
    VECTOR_PUSH(arena, &environment,
                arena_printf(arena, "WHET_CLOCK_FOLDER=%s/", project->scratch));
    Outcome outcome = {.process.end = PROCESS_NOT_STARTED};
    if (!project_preload(arena, project, false_clock, &environment))
        outcome = project_run(arena, project, again, &environment,
                              PATIENCE_SECONDS + (3 * reference_seconds(project->reference)));
    if (!process_succeeded(&outcome.process))
        outcome = project_run(arena, project, again, NULL, 0);
    outcome.process.seconds = 0;
    if (process_succeeded(&outcome.process))
        reference_learn(project->reference, &outcome);
    arena_free(arena);
}

static Comparison compare(Arena *arena, const Project *project, const Outcome *expected,
                          const Outcome *actual)
{
    const Reference *reference = project->reference;
    return reference_compare(
        arena, expected ? reference_like(arena, reference, expected) : reference, actual);
}

const char *project_check_pair(Arena *arena, Project *project, const Outcome *expected,
                               const Outcome *actual)
{
    if (reference_runs(project->reference) == 0) {
        Outcome first = project_run(arena, project, project_original(project), NULL, 0);
        if (reference_runs(project->reference) == 0)
            return project_describe_failure(arena, project, project_original(project), &first);
    }
    Comparison comparison = compare(arena, project, expected, actual);
    if (!comparison.may_be_timer || project->has_no_more_timers)
        return comparison.difference;
    look_for_timers(project);
    comparison = compare(arena, project, expected, actual);
    project->has_no_more_timers = comparison.difference && !process_is_interrupted();
    return comparison.difference;
}

const char *project_check(Arena *arena, Project *project, const Outcome *outcome)
{
    return project_check_pair(arena, project, NULL, outcome);
}
