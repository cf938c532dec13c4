/* The options that say which program to work on, and the wiring of the commands that tune it. */
#ifndef WHET_CLI_PROGRAM_H
#define WHET_CLI_PROGRAM_H

#include "cli/shared.h"
#include "job/job.h"

/* --args, --build, --run, --compare and the like. A command that takes them also takes
 * cli_compile_options, and files as its operands. */
extern const CliOption cli_program_options[];

/* Reads those, or the project file. From here on Ctrl-C is caught. */
Status cli_read_program(Cli *cli, ProjectSpec *spec);

/* That, with a warning of any stale code in the program. */
Status cli_program(Cli *cli, ProjectSpec *spec);

/* --paths and --paths-k, for the commands that plan. */
extern const CliOption cli_path_options[];

/* job_open, with cli_pass_options and cli_path_options if the command has them. */
Status cli_open_job(Cli *cli, const ProjectSpec *spec, Job *job);

/* Builds the program and runs it once, which tells the project what the results should be. Returns
 * NULL after reporting why that failed. */
Project *cli_open_and_run(Cli *cli, const ProjectSpec *spec, double *seconds);

/* -o, --budget, --in-place and the like. */
extern const CliOption cli_tune_options[];

/* Tunes the program by a recipe, which is planned if it is NULL, and reports. */
Status cli_tune(Cli *cli, Recipe *recipe);

#endif
