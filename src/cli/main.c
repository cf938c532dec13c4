/* Finds the command that the first argument names, and runs it. */
#include "base/process.h"
#include "base/suggest.h"
#include "cli/cli.h"
#include "cli/marked/files.h"
#include "cli/output.h"
#include "version.h"

#include <string.h>

static void print_usage(FILE *stream)
{
    fputs("Usage: whet COMMAND [OPTION...]\n\n"
          "Makes a C, C++, Fortran or MATLAB program faster and hands back readable source.\n\n"
          "Commands:\n",
          stream);
    for (const CliCommand *const *command = cli_commands; *command; command++)
        fprintf(stream, "  %-10s %s\n", (*command)->name, (*command)->summary);
    fputs("\nOptions:\n"
          "  -h, --help     show this text; after a command, its options\n"
          "  --version      show the version\n\n"
          "Example:\n"
          "  whet optimize program.c\n",
          stream);
}

static Status refuse_command(const char *word)
{
    Arena *arena = arena_new();
    Diag diag = diag_to_stderr();
    StringList names = {0};
    for (const CliCommand *const *command = cli_commands; *command; command++)
        VECTOR_PUSH(arena, &names, (*command)->name);
    VECTOR_PUSH(arena, &names, "--help");
    VECTOR_PUSH(arena, &names, "--version");
    const char *hint = g_file_test(word, G_FILE_TEST_IS_REGULAR)
                           ? arena_printf(arena, "; did you mean 'whet optimize %s'?", word)
                           : suggest_hint(arena, word, &names);
    diag_error(&diag, NOWHERE, "unknown %s '%s'%s\nSee 'whet --help'.",
               word[0] == '-' ? "option" : "command", word, hint);
    arena_free(arena);
    return STATUS_USAGE_ERROR;
}

static Status run_command(const char *name, int count, char **arguments)
{
    if (strcmp(name, "check") != 0)
        g_setenv(MARKED_INSIDE, "1", true);
    for (const CliCommand *const *command = cli_commands; *command; command++)
        if (strcmp((*command)->name, name) == 0)
            return cli_run(*command, count, arguments);
    return refuse_command(name);
}

static Status dispatch(int argc, char **argv)
{
    if (argc < 2) {
        print_usage(stderr);
        return STATUS_USAGE_ERROR;
    }
    if (strcmp(argv[1], "--version") == 0) {
        puts("whet " WHET_VERSION);
        return STATUS_OK;
    }
    if (!g_strv_contains((const char *const[]){"--help", "-h", "help", NULL}, argv[1]))
        return run_command(argv[1], argc - 2, argv + 2);
    if (argc > 2)
        return run_command(argv[2], 1, (char *[]){(char[]){"--help"}, NULL});
    print_usage(stdout);
    return STATUS_OK;
}

int main(int argc, char **argv)
{
    const Status status = dispatch(argc, argv);
    process_obey_hangup();
    return (int)output_finish(status);
}
