/* Writing the files that the user names as outputs, and standard output. */
#include "cli/output.h"

#include "base/files.h"
#include "base/formats.h"

#include <errno.h>
#include <unistd.h>

static bool has_file(const StringList *paths, const char *path)
{
    for (int i = 0; i < paths->count; i++)
        if (path_is_same_file(path, paths->items[i]))
            return true;
    return false;
}

static Status check_file(Cli *cli, const char *option, const char *path)
{
    static const char *const inputs[] = {"recipe",  "passes-file", "profile", "with",  "stdin",
                                         "project", "paths",       "load",    "kinds", "model"};
    if (path_exists(path) && !g_file_test(path, G_FILE_TEST_IS_REGULAR | G_FILE_TEST_IS_DIR))
        return STATUS_OK;
    if (has_file(&cli->operands, path))
        return cli_usage_error(cli, "--%s would overwrite the input %s", option, path);
    for (size_t i = 0; i < G_N_ELEMENTS(inputs); i++) {
        const StringList paths =
            cli_option(cli, inputs[i]) ? cli_texts(cli, inputs[i]) : (StringList){0};
        if (has_file(&paths, path))
            return cli_usage_error(cli, "--%s would overwrite the file of --%s", option, inputs[i]);
    }
    const char *problem = format_check_older(cli->arena, path);
    if (!problem)
        problem = path_check_writable(cli->arena, path, false);
    return problem ? cli_fail(cli, "%s", problem) : STATUS_OK;
}

Status output_check(Cli *cli, const char *outputs)
{
    g_auto(GStrv) options = g_strsplit(outputs, " ", -1);
    Status status = STATUS_OK;
    for (char **option = options; *option && status == STATUS_OK; option++)
        if (cli_text(cli, *option))
            status = check_file(cli, *option, cli_text(cli, *option));
    return status;
}

Status output_check_sources(Cli *cli, const char *outputs, const Project *project)
{
    g_auto(GStrv) options = g_strsplit(outputs, " ", -1);
    const ProjectFiles *files = project_files(project);
    for (char **option = options; *option; option++) {
        const char *path = cli_text(cli, *option);
        for (int i = 0; path && i < files->count; i++)
            if (path_is_same_file(path, files->items[i].path))
                return cli_fail(cli, "--%s would overwrite the source file %s", *option, path);
    }
    return output_check(cli, outputs);
}

Status output_write(Cli *cli, const char *path, const char *text)
{
    const char *problem = file_replace(cli->arena, path, text, -1);
    return problem ? cli_fail(cli, "%s", problem) : STATUS_OK;
}

/* NFS may report a full disk only when a descriptor is closed. */
Status output_finish(Status status)
{
    errno = 0;
    const int copy = fflush(stdout) == 0 && !ferror(stdout) ? dup(STDOUT_FILENO) : -1;
    if (!ferror(stdout) && (copy < 0 || close(copy) == 0))
        return status;
    const int error = errno;
    Arena *arena = arena_new();
    const char *path = "/proc/self/fd/1";
    const char *full = error ? NULL : disk_problem(arena, path);
    Diag diag = diag_to_stderr();
    diag_error(&diag, NOWHERE, "cannot write to standard output: %s",
               full ? full : disk_explain(arena, path, error ? error : EIO));
    arena_free(arena);
    return STATUS_FAILED;
}
