/* whet passes: lists the passes. */
#include "cli/shared.h"
#include "pass/table.h"

static Status run(Cli *cli)
{
    (void)cli;
    for (const Pass *const *pass = pass_table; *pass; pass++)
        printf("%-20s %s\n", (*pass)->name, (*pass)->summary);
    return STATUS_OK;
}

const CliCommand command_passes = {
    .name = "passes",
    .summary = "list the passes, one a line",
    .example = "whet passes",
    .run = run,
};
