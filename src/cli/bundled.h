/* Opening a job from a bundle. */
#ifndef WHET_CLI_BUNDLED_H
#define WHET_CLI_BUNDLED_H

#include "cli/program.h"

/* Whether the command's one operand is a bundle. */
bool cli_has_bundle(const Cli *cli);

/* Opens the job from the bundle, with `recipe` in place of its own unless that is NULL. The current
 * folder becomes the bundle's tree, so the paths in the options become absolute. */
Status cli_open_bundle(Cli *cli, Recipe *recipe, TuneOptions *options, Job *job);

#endif
