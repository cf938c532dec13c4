/* Writing the files that the user names as outputs, and standard output. */
#ifndef WHET_CLI_OUTPUT_H
#define WHET_CLI_OUTPUT_H

#include "cli/cli.h"
#include "project/project.h"

/* Before the work starts. Each option in `outputs`, a list of words, must name a file that can be
 * written, and that is neither an input of the command nor of a newer version. */
Status output_check(Cli *cli, const char *outputs);

/* Nor may it be one of the project's sources. */
Status output_check_sources(Cli *cli, const char *outputs, const Project *project);

/* Replaces a file all at once, behind any link and with its mode; a device is written to. */
Status output_write(Cli *cli, const char *path, const char *text);

/* Ends standard output. Returns `status`, unless not all of it was written. */
Status output_finish(Status status);

#endif
