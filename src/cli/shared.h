/* Groups of options that several commands take, and their values. A function that returns false has
 * reported a usage error. */
#ifndef WHET_CLI_SHARED_H
#define WHET_CLI_SHARED_H

#include "base/json.h"
#include "cli/cli.h"
#include "driver/arguments.h"
#include "lang/language.h"
#include "project/project.h"
#include "recipe/recipe.h"

/* --cc, --flags */
extern const CliOption cli_compile_options[];
bool cli_read_options(Cli *cli, ReadOptions *options);

/* Reads the first operand, as a part of the program whose other files --with names. Returns NULL
 * after reporting why it cannot. */
Unit *cli_read_unit(Cli *cli, ReadOptions *options);

/* For every command that runs the user's program. */
#define CLI_UNCONFINED_OPTION                                                                      \
    {"unconfined", 0, OPTION_FLAG, .help = "run even where your files cannot be protected"}

/* --threads, --reassociate, --fast-math */
extern const CliOption cli_pass_options[];
PassContext cli_pass_context(const Cli *cli);

/* How closely a program's numbers must match, by --reassociate, --tolerance and
 * --absolute-tolerance, as far as the command has them. */
Tolerance cli_tolerance(const Cli *cli);

/* --passes, --passes-file */
extern const CliOption cli_pass_list_options[];
Status cli_pass_calls(Cli *cli, const PassList *known, PassCalls *calls);

/* --recipe, --trust-recipe, --profile. *recipe is NULL without one; false is a failure, not a usage
 * error. */
extern const CliOption cli_recipe_options[];
bool cli_recipe(Cli *cli, Recipe **recipe);

/* --set */
extern const CliOption cli_set_options[];
bool cli_settings(Cli *cli, Settings *settings);

/* --json */
extern const CliOption cli_json_options[];

/* Prints the value to stdout and releases it. */
void cli_print_json(json_t *value);

/* Splits an option's value as a shell would; an option that is absent or blank gives no words. */
bool cli_words(Cli *cli, const char *name, StringList *words);

#endif
