/* The project file, which holds a program's options so that a bare command repeats the job. */
#ifndef WHET_CLI_PROJECT_FILE_H
#define WHET_CLI_PROJECT_FILE_H

#include "cli/cli.h"

#define PROJECT_FILE "whet.ini"

/* Supplies what the command line left out, if that names a project file or no program. */
Status project_file_load(Cli *cli);

Status project_file_save(Cli *cli);

#endif
