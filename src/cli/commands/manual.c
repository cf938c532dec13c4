/* whet manual: the man page and bash completion, made from the table of commands. */
#include "cli/cli.h"
#include "version.h"

/* Prints lines of text so that roff takes none of it for a request or a hyphen. */
static void print_roff(const char *text)
{
    for (const char *at = text; *at; at++) {
        if (at == text || at[-1] == '\n')
            fputs("\\&", stdout);
        const char *escape = *at == '-'    ? "\\-"
                             : *at == '\\' ? "\\e"
                             : *at == '\'' ? "\\(aq"
                                           : NULL;
        if (escape)
            fputs(escape, stdout);
        else
            putchar(*at);
    }
    putchar('\n');
}

static void print_option(Arena *arena, const CliOption *option)
{
    const char *letter = option->letter ? arena_printf(arena, "-%c, ", option->letter) : "";
    puts(".TP\n.B");
    print_roff(arena_printf(arena, "%s--%s%s%s", letter, option->name, option->value ? " " : "",
                            option->value ? option->value : ""));
    print_roff(option->fallback
                   ? arena_printf(arena, "%s (default %s)", option->help, option->fallback)
                   : option->help);
}

static void print_command(Arena *arena, const CliCommand *command)
{
    printf(".SS whet %s %s\n", command->name, command->operands ? command->operands : "");
    print_roff(
        arena_printf(arena, "%c%s.", g_ascii_toupper(command->summary[0]), command->summary + 1));
    if (command->description)
        print_roff(command->description);
    OptionList options = cli_options_of(arena, command);
    for (int i = 0; i < options.count; i++)
        print_option(arena, options.items[i]);
    puts(".PP\n.EX");
    print_roff(command->example);
    puts(".EE");
}

static void print_manual(Arena *arena)
{
    puts(".TH WHET 1 \"\" \"whet " WHET_VERSION "\"\n"
         ".SH NAME\nwhet \\- make a C, C++, Fortran or MATLAB program faster\n"
         ".SH SYNOPSIS\n.B whet\n.I COMMAND\n.RI [ OPTION ...]\n"
         ".SH DESCRIPTION\n"
         "whet finds where a program spends its time, rewrites those loops, and keeps only what\n"
         "gives the same results and is measured faster.\n"
         "Results go to standard output; remarks and progress go to standard error.\n"
         ".SH COMMANDS");
    for (const CliCommand *const *command = cli_commands; *command; command++)
        print_command(arena, *command);
    puts(".SH EXIT STATUS\n"
         "0 for success, even with nothing to gain; 1 for a failure; 2 for a usage error.");
}

static void print_completion(Arena *arena)
{
    fputs("# Bash completion for whet.\n"
          "_whet() {\n"
          "    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD-1]} words=\n"
          "    if ((COMP_CWORD == 1)); then\n"
          "        words='--help --version",
          stdout);
    for (const CliCommand *const *command = cli_commands; *command; command++)
        printf(" %s", (*command)->name);
    puts("'\n"
         "    elif [[ $word == -* ]]; then\n"
         "        case ${COMP_WORDS[1]} in");
    for (const CliCommand *const *command = cli_commands; *command; command++) {
        printf("        %s) words='--help", (*command)->name);
        OptionList options = cli_options_of(arena, *command);
        for (int i = 0; i < options.count; i++)
            printf(" --%s", options.items[i]->name);
        puts("' ;;");
    }
    puts("        esac\n"
         "    elif [[ $before =~ ^(passes|--passes|-p|--print-after)$ ]]; then\n"
         "        words=$(\"${COMP_WORDS[0]}\" passes | cut -d ' ' -f 1)\n"
         "    fi\n"
         "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n"
         "}\n"
         "complete -o default -F _whet whet");
}

static Status run(Cli *cli)
{
    if (cli_is_given(cli, "bash"))
        print_completion(cli->arena);
    else
        print_manual(cli->arena);
    return STATUS_OK;
}

static const CliOption options[] = {
    {"bash", 0, OPTION_FLAG, .help = "print bash completion instead"},
    {0},
};

const CliCommand command_manual = {
    .name = "manual",
    .summary = "print the man page, or bash completion",
    .example = "whet manual | man -l -\nsource <(whet manual --bash)",
    .options = {options},
    .run = run,
};
