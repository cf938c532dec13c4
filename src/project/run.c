/* Running a built version and gathering its results. */
#include "project/internal.h"

#include "base/files.h"
#include "project/binary.h"
#include "project/compare.h"
#include "project/interpreted.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

/* A changed version that takes this much longer than the original is taken to hang. */
static const double TIMEOUT_FACTOR = 10;

/* A pattern that leads out of the current folder is matched against the file's absolute path. */
static bool matches(const char *pattern, const char *path)
{
    while (g_str_has_prefix(pattern, "./"))
        pattern += 2;
    if (pattern[0] != '/' && !g_str_has_prefix(pattern, "../"))
        return fnmatch(pattern, path, FNM_LEADING_DIR) == 0;
    g_autofree char *home = realpath(".", NULL);
    g_autofree char *whole_pattern = g_canonicalize_filename(pattern, home);
    g_autofree char *whole_path = g_canonicalize_filename(path, home);
    return fnmatch(whole_pattern, whole_path, FNM_LEADING_DIR) == 0;
}

/* Open MPI's daemon may end before it has removed its session folder. */
static bool is_launchers(const char *path)
{
    return g_regex_match_simple("/(ompi\\.[^/]+\\.\\d+|openmpi-sessions-[^/]+)/", path, G_REGEX_RAW,
                                0);
}

static bool is_compared(const ProjectSpec *spec, const char *path)
{
    for (int i = 0; i < spec->compared.count; i++)
        if (matches(spec->compared.items[i], path))
            return true;
    return spec->compared.count == 0 && !is_launchers(path);
}

static FileText read_result(Arena *arena, const char *place, const char *path)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(place, FALSE, NULL);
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
    return TIMEOUT_SLACK_SECONDS + (TIMEOUT_FACTOR * reference_seconds(reference));
}

static void gather_files(Arena *arena, const Project *project, const Built *built, Outcome *outcome)
{
    Layer *layer = sandbox_layer(project->sandbox);
    const StringList written = layer_changes(arena, layer, built->build.state);
    for (int i = 0; i < written.count; i++) {
        const char *name = sandbox_name(arena, project->sandbox, written.items[i]);
        if (is_compared(&project->spec, name))
            VECTOR_PUSH(arena, &outcome->files,
                        read_result(arena, layer_path(arena, layer, written.items[i]), name));
    }
}

Outcome project_run(Arena *arena, Project *project, const Build *build,
                    const StringList *environment, double timeout)
{
    const Built *built = (const Built *)build;
    Command command = build->command;
    command.timeout = timeout > 0 ? timeout : time_limit(project, built);
    if (timeout > 0 && interpreted_is(&project->spec))
        command.timeout += INTERPRETED_START_SECONDS;
    command.environment.capacity = 0;
    if (environment)
        strings_append(arena, &command.environment, environment);
    Outcome outcome = {.process = project_execute(arena, project, build, &command)};
    if (outcome.process.end == PROCESS_NOT_STARTED)
        return outcome;
    hide_directory(arena, build, &outcome.process.output, &outcome.process.output_size);
    hide_directory(arena, build, &outcome.process.errors, &outcome.process.errors_size);
    gather_files(arena, project, built, &outcome);
    if (interpreted_is(&project->spec))
        interpreted_collect(arena, build, &outcome);
    bool has_succeeded = process_succeeded(&outcome.process);
    if (project->spec.check && has_succeeded)
        outcome.failed_check = run_check(arena, project, &outcome.process);
    if (built == project->original && !environment && has_succeeded)
        reference_learn(project->reference, &outcome);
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
    if (project->fault)
        return project->fault;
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
        return arena_printf(arena, "the program wrote no file that matches --compare %s",
                            unwritten);
    return NULL;
}
