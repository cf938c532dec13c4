/* What a target's trials are filed under in the store. */
#include "tune/study.h"

#include "base/files.h"

#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>

enum { DIGEST_LENGTH = 16 };

static const char *digest(Arena *arena, const char *text)
{
    g_autofree char *sum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    return arena_strndup(arena, sum, DIGEST_LENGTH);
}

static int by_text(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

/* A planned recipe holds shares of time, in comments too, and its nests are in their order. All
 * that moves from one profile to the next. */
static const char *recipe_digest(Arena *arena, const Recipe *recipe)
{
    g_autoptr(GRegex) noise = g_regex_new("^[ \\t]*--.*$|\\bshare\\s*=\\s*[0-9.e+-]+",
                                          G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autofree char *text =
        g_regex_replace_literal(noise, recipe_source(recipe)->text, -1, 0, "", 0, NULL);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    qsort((void *)lines, g_strv_length(lines), sizeof *lines, by_text);
    g_autofree char *sorted = g_strjoinv("", lines);
    return digest(arena, sorted);
}

static const char *first_line(Arena *arena, const char *text)
{
    return arena_strndup(arena, text, strcspn(text, "\n"));
}

static const char *describe_compiler(Arena *arena, const char *compiler)
{
    Command command = process_command(arena, compiler ? compiler : "cc", "--version", NULL);
    command.timeout = 20;
    ProcessResult result = process_run(arena, &command);
    return process_succeeded(&result) ? first_line(arena, result.output)
                                      : command.arguments.items[0];
}

static const char *describe_machine(const Tuner *tuner)
{
    Arena *arena = tuner->arena;
    if (tuner->options->slurm)
        return process_describe(arena, &(Command){.arguments = *tuner->options->slurm});
    const char *text = file_read(arena, "/proc/cpuinfo", NULL);
    const char *model = text ? strstr(text, "model name") : NULL;
    model = model ? strstr(model, ": ") : NULL;
    return arena_printf(arena, "%s, %u processors",
                        model ? first_line(arena, model + 2) : g_get_host_name(),
                        g_get_num_processors());
}

static const char *describe_flags(const Tuner *tuner, const ProjectFile *file)
{
    const Command words = {.arguments = file->options.flags};
    GString *text = arena_string(tuner->arena);
    g_string_append(text, process_describe(tuner->arena, &words));
    g_string_replace(text, project_scratch(tuner->workloads[0].project), "SCRATCH", 0);
    if (tuner->context->threads > 0)
        g_string_append_printf(text, " --threads %d", tuner->context->threads);
    if (tuner->context->may_reassociate)
        g_string_append(text, tuner->context->has_fast_math ? " --fast-math" : " --reassociate");
    if (tuner->options->flushes_caches)
        g_string_append(text, " --flush");
    for (int i = 0; i < tuner->fixed.count; i++)
        g_string_append_printf(text, " --set %s=%s", tuner->fixed.items[i].name,
                               tuner->fixed.items[i].value);
    return text->str;
}

/* Sizes may come from a header or an input file, so the size of the saved data is a part of it. */
static const char *describe_workloads(const Tuner *tuner, const TuneTarget *target)
{
    GString *text = arena_string(tuner->arena);
    for (int i = 0; i < tuner->workload_count; i++) {
        const ProjectSpec *spec = project_spec(tuner->workloads[i].project);
        Command words = {.arguments = spec->arguments, .input = spec->input};
        g_string_append_printf(text, "[%s] ",
                               spec->run ? spec->run : process_describe(tuner->arena, &words));
    }
    goffset largest = 0;
    for (int i = 0; i < target->replay.sample_count; i++) {
        GStatBuf status;
        if (g_stat(target->replay.samples[i].input, &status) == 0)
            largest = MAX(largest, status.st_size);
    }
    g_autofree char *size = g_format_size((guint64)largest);
    g_string_append(text, largest ? size : "whole runs");
    return text->str;
}

Study study_of(const Tuner *tuner, const TuneTarget *target)
{
    Arena *arena = tuner->arena;
    const RecipeNest *nest = &target->result->nest;
    const ProjectFiles *files = project_files(tuner->workloads[0].project);
    const ProjectFile *file = nest->unit ? tuner_file(tuner, nest->unit) : files->items;
    GString *sources = arena_string(arena);
    for (int i = 0; i < files->count; i++) {
        bool counts = !nest->unit || file == &files->items[i];
        const char *text = counts ? file_read(arena, files->items[i].full_path, NULL) : NULL;
        g_string_append(sources, text ? text : "");
    }
    const char *recipe = recipe_digest(arena, tuner->recipe);
    return (Study){.nest = nest->name,
                   .file = nest->unit ? file->path : "",
                   .family = nest->unit ? recipe_fingerprint(arena, nest->span) : recipe,
                   .source = digest(arena, sources->str),
                   .recipe = recipe,
                   .compiler = describe_compiler(arena, file ? file->options.compiler : NULL),
                   .flags = describe_flags(tuner, file ? file : &(ProjectFile){0}),
                   .machine = describe_machine(tuner),
                   .workload = describe_workloads(tuner, target)};
}
