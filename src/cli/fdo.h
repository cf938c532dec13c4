/* What `whet fdo` and `whet optimize --fdo` share. */
#ifndef WHET_CLI_FDO_H
#define WHET_CLI_FDO_H

#include "cli/cli.h"
#include "job/fdo.h"
#include "job/job.h"

#define FDO_RATE 0.03
#define FDO_WARM 4096
#define FDO_FREQUENCY 4000
#define FDO_BUDGET 30

/* The usual options, with the profile going below the folder of results. */
FdoOptions cli_fdo_options(Arena *arena, const char *output);

/* Gives feedback to the program as a job has rewritten it. Returns NULL after a warning. */
const FdoResult *cli_fdo_after(Cli *cli, const Job *job, const char *output);

#endif
