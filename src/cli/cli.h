/* What a command is. Each is one file, commands/NAME.c, that defines `const CliCommand
 * command_NAME`; the build makes the table from the files. The row drives parsing and help:
 *
 *     static const CliOption options[] = {
 *         {"output", 'o', OPTION_TEXT, "DIR", "where results go", .fallback = "whet-out"},
 *         {0},
 *     };
 *     const CliCommand command_tune = {
 *         .name = "tune", .operands = "FILE...", .most_operands = CLI_ANY, .summary = "...",
 *         .example = "whet tune a.c", .options = {options, cli_json_options}, .run = run};
 */
#ifndef WHET_CLI_CLI_H
#define WHET_CLI_CLI_H

#include "base/diag.h"

#include <limits.h>
#include <stdint.h>

typedef enum { STATUS_OK, STATUS_FAILED, STATUS_USAGE_ERROR } Status;

typedef enum {
    OPTION_FLAG,
    OPTION_TEXT,  /* the bytes as given; of several, the last counts */
    OPTION_TEXTS, /* may be repeated */
    OPTION_INTEGER,
    OPTION_NUMBER,
} OptionKind;

/* A list of these ends at the first without a name. */
typedef struct {
    const char *name; /* without the dashes */
    char letter;      /* or 0 */
    OptionKind kind;
    const char *value; /* what the help calls the value; NULL for a flag */
    const char *help;
    const char *fallback; /* the default, as a user would write it, which the help shows */
    double least, most;   /* of an integer or a number, checked before the command runs */
} CliOption;

enum { CLI_MAX_GROUPS = 12, CLI_ANY = INT_MAX };

typedef struct Cli Cli;

typedef struct {
    const char *name;
    const char *operands; /* for the usage line: "FILE..."; may be NULL */
    int least_operands, most_operands;
    const char *summary;     /* one line, in lower case */
    const char *description; /* sentences for the help, wrapped at 80 columns; may be NULL */
    const char *example;     /* command lines, one a line */
    const CliOption *options[CLI_MAX_GROUPS];
    Status (*run)(Cli *cli);
} CliCommand;

typedef VECTOR(const CliOption *) OptionList;

/* The options of all its groups. */
OptionList cli_options_of(Arena *arena, const CliCommand *command);

/* One call of a command. Results go to stdout, whose write errors the caller of run notices. */
struct Cli {
    Arena *arena; /* freed when the command returns */
    Diag diag;
    const CliCommand *command;
    StringList operands; /* the arguments that are not options, and all after "--" */
    GHashTable *given;   /* private: an option's name to its values */
};

/* The value of one of the command's own options. Without a value or a fallback they give NULL, an
 * empty list and 0. */
bool cli_is_given(const Cli *cli, const char *name); /* also a flag's value */
const char *cli_text(const Cli *cli, const char *name);
StringList cli_texts(const Cli *cli, const char *name);
int64_t cli_integer(const Cli *cli, const char *name);
double cli_number(const Cli *cli, const char *name);

/* NULL if the command lacks it. */
const CliOption *cli_option(const Cli *cli, const char *name);

/* Acts as if --name value had been typed; a flag takes NULL. Returns false after reporting a usage
 * error. */
bool cli_supply(Cli *cli, const char *name, const char *value);

/* Each reports an error and returns its status. A usage error also points to --help. */
Status cli_usage_error(Cli *cli, const char *format, ...) G_GNUC_PRINTF(2, 3);
Status cli_fail(Cli *cli, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Parses the arguments after the command's name, then runs it or prints its help. */
Status cli_run(const CliCommand *command, int count, char **arguments);

/* Every command, by name; ends with NULL. */
extern const CliCommand *const cli_commands[];

#endif
