/* Writing a rewritten file where the user asked for it. */
#ifndef WHET_CLI_OUTPUT_H
#define WHET_CLI_OUTPUT_H

#include "cli/cli.h"

bool output_is_same_file(const char *a, const char *b);

/* Replaces a file all at once, behind any link and with its mode; a device is written to. */
Status output_write(Cli *cli, const char *path, const char *text);

#endif
