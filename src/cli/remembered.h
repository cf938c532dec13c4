/* The options that a recipe and a patched file remember, as shell words. */
#ifndef WHET_CLI_REMEMBERED_H
#define WHET_CLI_REMEMBERED_H

#include "cli/cli.h"

/* The program's files, and those of the given options that say how to build, run and rewrite it.
 * A patched file is shared, so an option that may hold a secret is left out. */
const char *remembered_options(Cli *cli, const StringList *files);

/* Each of these takes such words, or NULL. */

StringList remembered_files(Cli *cli, const char *options);

/* Supplies each option that the command has and was not given. False after reporting an error. */
bool remembered_supply(Cli *cli, const char *options);

/* Likewise for the compiler and its flags. Without --trust-recipe, only if they can run no other
 * code. */
void remembered_supply_compiler(Cli *cli, const char *options);

#endif
