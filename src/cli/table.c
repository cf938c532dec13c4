/* The table of commands, made from the files in commands/. */
#include "cli/cli.h"

#define ROW(name) extern const CliCommand command_##name;
#include "commands.inc"
#undef ROW

const CliCommand *const cli_commands[] = {
#define ROW(name) &command_##name,
#include "commands.inc"
#undef ROW
    NULL,
};
