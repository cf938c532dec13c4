/* Writing a rewritten file where the user asked for it. */
#include "cli/output.h"

#include "base/files.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

bool output_is_same_file(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

static Status write_device(Cli *cli, const char *path, const char *text)
{
    FILE *stream = fopen(path, "wb");
    bool is_written = stream && fputs(text, stream) >= 0;
    is_written &= stream && fclose(stream) == 0;
    return is_written ? STATUS_OK : cli_fail(cli, "cannot write %s: %s", path, g_strerror(errno));
}

Status output_write(Cli *cli, const char *path, const char *text)
{
    struct stat status;
    if (stat(path, &status) == 0 && (!S_ISREG(status.st_mode) || access(path, W_OK) != 0))
        return write_device(cli, path, text);
    const char *problem = file_replace(cli->arena, path, text);
    return problem ? cli_fail(cli, "%s", problem) : STATUS_OK;
}
