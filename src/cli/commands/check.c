/* whet check: finds tuned code that no longer matches what it was made from. */
#include "patch/check.h"
#include "cli/marked/files.h"
#include "cli/shared.h"

static json_t *hunks_json(Cli *cli, Library *library, const MarkedFiles *files)
{
    json_t *list = json_array();
    for (int i = 0; i < files->count; i++) {
        const PatchMarks *marks = &files->items[i];
        for (int k = 0; k < marks->hunks.count; k++) {
            const Hunk *hunk = &marks->hunks.items[k];
            const char *reason =
                marks->damage ? marks->damage : check_hunk(cli->arena, library, marks, hunk);
            json_array_append_new(list, json_pack("{s:o, s:o, s:i, s:b, s:o?}", "name",
                                                  json_text(hunk->name), "file",
                                                  json_text(marks->tokens.source->path), "line",
                                                  span_line(hunk->comment), "stale", reason != NULL,
                                                  "reason", reason ? json_text(reason) : NULL));
        }
    }
    return list;
}

static Status run(Cli *cli)
{
    MarkedFiles files = {0};
    if (g_getenv(MARKED_INSIDE))
        return STATUS_OK;
    const Status status = marked_find(cli, &files);
    Library *library = digest_library(cli->arena);
    int stale = 0, hunks = 0;
    for (int i = 0; i < files.count; i++) {
        stale += check_report(cli->arena, library, &files.items[i], diag_error, &cli->diag);
        hunks += files.items[i].hunks.count;
    }
    if (cli_is_given(cli, "json"))
        cli_print_json(
            json_pack("{s:i, s:o}", "version", 1, "hunks", hunks_json(cli, library, &files)));
    else if (stale == 0 && status == STATUS_OK && !cli_is_given(cli, "quiet"))
        printf(hunks == 0   ? "There is no tuned code that whet has marked.\n"
               : hunks == 1 ? "%d tuned region is up to date.\n"
                            : "%d tuned regions are up to date.\n",
               hunks);
    return stale ? STATUS_FAILED : status;
}

static const CliOption options[] = {
    {"quiet", 'q', OPTION_FLAG, .help = "print nothing if all is well"},
    {"if-there", 0, OPTION_FLAG, .help = "pass over files that a build has yet to write"},
    {0},
};

const CliCommand command_check = {
    .name = "check",
    .operands = "[FILE...]",
    .most_operands = CLI_ANY,
    .summary = "fail if code was edited after a tuned version was made from it",
    .description = "Looks at the plain code, and at the routines, types and tables that it uses.\n"
                   "A folder stands for the sources below it; the default is the current one.\n"
                   "Nothing is compiled or changed.",
    .example = "whet check\nwhet check src/solver.c",
    .options = {options, cli_json_options},
    .run = run,
};
