/* The options of the search itself. */
#ifndef WHET_CLI_TUNING_H
#define WHET_CLI_TUNING_H

#include "cli/program.h"

/* --search, --store, --slurm, --workload, --kernel and the like. */
extern const CliOption cli_tuning_options[];

/* Reads those into options that have their output folder, before any project is opened. */
Status cli_tuning(Cli *cli, TuneOptions *options);

/* With --kernel, adds the generated main program to the files. */
Status cli_add_kernel(Cli *cli, const TuneOptions *options, ProjectSpec *spec);

/* Builds and runs the program once for each --workload. */
Status cli_open_workloads(Cli *cli, const Project *first, TuneOptions *options);

#endif
