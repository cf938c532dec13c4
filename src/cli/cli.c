/* Parsing a command's arguments by its table row. */
#include "cli/cli.h"

#include "base/suggest.h"

#include <string.h>

/* Where GOption stores one option. Values are taken as file names, which it does not recode. */
typedef struct {
    gboolean is_on;
    char **values;
} Slot;

OptionList cli_options_of(Arena *arena, const CliCommand *command)
{
    OptionList list = {0};
    for (int i = 0; i < CLI_MAX_GROUPS && command->options[i]; i++)
        for (const CliOption *option = command->options[i]; option->name; option++)
            VECTOR_PUSH(arena, &list, option);
    return list;
}

const CliOption *cli_option(const Cli *cli, const char *name)
{
    OptionList options = cli_options_of(cli->arena, cli->command);
    for (int i = 0; i < options.count; i++)
        if (strcmp(options.items[i]->name, name) == 0)
            return options.items[i];
    return NULL;
}

static const CliOption *option_named(const Cli *cli, const char *name)
{
    const CliOption *option = cli_option(cli, name);
    ASSERT(option);
    return option;
}

bool cli_is_given(const Cli *cli, const char *name)
{
    return g_hash_table_contains(cli->given, option_named(cli, name)->name);
}

StringList cli_texts(const Cli *cli, const char *name)
{
    const StringList *values = g_hash_table_lookup(cli->given, option_named(cli, name)->name);
    return values ? (StringList){values->items, values->count, 0} : (StringList){0};
}

const char *cli_text(const Cli *cli, const char *name)
{
    StringList values = cli_texts(cli, name);
    return values.count ? values.items[values.count - 1] : option_named(cli, name)->fallback;
}

int64_t cli_integer(const Cli *cli, const char *name)
{
    const char *text = cli_text(cli, name);
    return text ? g_ascii_strtoll(text, NULL, 10) : 0;
}

double cli_number(const Cli *cli, const char *name)
{
    const char *text = cli_text(cli, name);
    return text ? g_ascii_strtod(text, NULL) : 0;
}

Status cli_fail(Cli *cli, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    diag_error(&cli->diag, NOWHERE, "%s", arena_vprintf(cli->arena, format, arguments));
    va_end(arguments);
    return STATUS_FAILED;
}

Status cli_usage_error(Cli *cli, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    diag_error(&cli->diag, NOWHERE, "%s\nSee 'whet %s --help'.",
               arena_vprintf(cli->arena, format, arguments), cli->command->name);
    va_end(arguments);
    return STATUS_USAGE_ERROR;
}

static GOptionEntry entry_for(Arena *arena, const CliOption *option, Slot *slot)
{
    bool is_flag = option->kind == OPTION_FLAG;
    return (GOptionEntry){
        .long_name = option->name,
        .short_name = option->letter,
        .arg = is_flag ? G_OPTION_ARG_NONE : G_OPTION_ARG_FILENAME_ARRAY,
        .arg_data = is_flag ? (void *)&slot->is_on : (void *)&slot->values,
        .description = option->fallback
                           ? arena_printf(arena, "%s (default %s)", option->help, option->fallback)
                           : option->help,
        .arg_description = option->value};
}

static StringList take_values(Arena *arena, Slot *slot)
{
    StringList values = {0};
    for (char **value = slot->values; value && *value; value++)
        VECTOR_PUSH(arena, &values, arena_strdup(arena, *value));
    g_strfreev(slot->values);
    return values;
}

static void print_help(const Cli *cli, GOptionContext *parser)
{
    const CliCommand *command = cli->command;
    printf("Usage: whet %s [OPTION...]%s%s\n\n%c%s.\n", command->name, command->operands ? " " : "",
           command->operands ? command->operands : "", g_ascii_toupper(command->summary[0]),
           command->summary + 1);
    if (command->description)
        printf("%s\n", command->description);
    g_autofree char *help = g_option_context_get_help(parser, TRUE, NULL);
    printf("\nOptions:\n%sExample:\n", strstr(help, "\n  -") + 1);
    g_auto(GStrv) examples = g_strsplit(command->example, "\n", -1);
    for (char **example = examples; *example; example++)
        printf("  %s\n", *example);
}

/* GOption's message ends with the argument. */
static Status refuse_option(Cli *cli, const OptionList *options, const GError *error)
{
    const char *argument = strstr(error->message, " -");
    if (error->code != G_OPTION_ERROR_UNKNOWN_OPTION || !argument)
        return cli_usage_error(cli, "%c%s", g_ascii_tolower(error->message[0]), error->message + 1);
    const char *word = arena_strndup(cli->arena, argument + 1, strcspn(argument + 1, "="));
    StringList names = {0};
    bool takes_flags = false;
    for (int i = 0; i < options->count; i++) {
        VECTOR_PUSH(cli->arena, &names, options->items[i]->name);
        takes_flags |= g_str_equal(options->items[i]->name, "flags");
    }
    const char *nearest = suggest_nearest(word + strspn(word, "-"), &names);
    if (takes_flags && !nearest && g_regex_match_simple("^-([ODIl]|[fm]\\w|std)", word, 0, 0))
        return cli_usage_error(cli, "unknown option '%s'; the compiler's go in --flags '...'",
                               word);
    if (nearest)
        return cli_usage_error(cli, "unknown option '%s'; did you mean '--%s'?", word, nearest);
    return cli_usage_error(cli, "unknown option '%s'", word);
}

/* Fills in the operands and the options, or prints the help if that is asked for. */
static Status parse(Cli *cli, int count, char **arguments)
{
    static const CliOption help = {"help", 'h', OPTION_FLAG, .help = "show this text"};
    static const CliOption rest = {G_OPTION_REMAINING, .kind = OPTION_TEXTS};
    OptionList options = cli_options_of(cli->arena, cli->command);
    VECTOR_PUSH(cli->arena, &options, &help);
    Slot *slots = ARENA_ARRAY(cli->arena, Slot, options.count + 1);
    GOptionEntry *entries = ARENA_ARRAY(cli->arena, GOptionEntry, options.count + 2);
    for (int i = 0; i <= options.count; i++)
        entries[i] = entry_for(cli->arena, i < options.count ? options.items[i] : &rest, &slots[i]);

    g_autoptr(GOptionContext) parser = g_option_context_new(NULL);
    g_autoptr(GError) error = NULL;
    g_option_context_set_help_enabled(parser, FALSE);
    g_option_context_add_main_entries(parser, entries, NULL);
    if (!g_option_context_parse(parser, &count, &arguments, &error))
        return refuse_option(cli, &options, error);
    cli->operands = take_values(cli->arena, &slots[options.count]);
    for (int i = 0; i < options.count; i++) {
        StringList values = take_values(cli->arena, &slots[i]);
        if (values.count || slots[i].is_on)
            g_hash_table_insert(cli->given, (void *)options.items[i]->name,
                                arena_copy(cli->arena, &values, sizeof values));
    }
    if (g_hash_table_contains(cli->given, "help"))
        print_help(cli, parser);
    return STATUS_OK;
}

static bool is_in_range(const CliOption *option, const char *text)
{
    char *end = NULL;
    double value = g_ascii_strtod(text, &end);
    if (option->kind == OPTION_INTEGER &&
        !g_ascii_string_to_signed(text, 10, G_MININT64, G_MAXINT64, NULL, NULL))
        return false;
    return *text && !*end && value >= option->least && value <= option->most;
}

static bool check_number(Cli *cli, const CliOption *option)
{
    bool is_numeric = option->kind == OPTION_INTEGER || option->kind == OPTION_NUMBER;
    const char *text = cli_text(cli, option->name);
    if (!is_numeric || !cli_is_given(cli, option->name) || is_in_range(option, text))
        return true;
    cli_usage_error(cli, "--%s takes a %s from %.15g to %.15g, not '%s'", option->name,
                    option->kind == OPTION_INTEGER ? "whole number" : "number", option->least,
                    option->most, text);
    return false;
}

bool cli_supply(Cli *cli, const char *name, const char *value)
{
    const CliOption *option = option_named(cli, name);
    StringList values = cli_texts(cli, name);
    if (value)
        VECTOR_PUSH(cli->arena, &values, arena_strdup(cli->arena, value));
    g_hash_table_insert(cli->given, (void *)option->name,
                        arena_copy(cli->arena, &values, sizeof values));
    return check_number(cli, option);
}

static Status check(Cli *cli)
{
    OptionList options = cli_options_of(cli->arena, cli->command);
    for (int i = 0; i < options.count; i++)
        if (!check_number(cli, options.items[i]))
            return STATUS_USAGE_ERROR;
    if (cli->operands.count < cli->command->least_operands)
        return cli_usage_error(cli, "missing %s", cli->command->operands);
    if (cli->operands.count > cli->command->most_operands)
        return cli_usage_error(cli, "unexpected argument '%s'",
                               cli->operands.items[cli->command->most_operands]);
    return STATUS_OK;
}

Status cli_run(const CliCommand *command, int count, char **arguments)
{
    Cli cli = {.arena = arena_new(), .diag = diag_to_stderr(), .command = command};
    cli.given = arena_string_table(cli.arena);
    char **words = ARENA_ARRAY(cli.arena, char *, count + 2);
    words[0] = arena_strdup(cli.arena, "whet");
    for (int i = 0; i < count; i++)
        words[i + 1] = arguments[i];
    Status status = parse(&cli, count + 1, words);
    if (status == STATUS_OK && !g_hash_table_contains(cli.given, "help")) {
        status = check(&cli);
        if (status == STATUS_OK)
            status = command->run(&cli);
    }
    arena_free(cli.arena);
    return status;
}
