/* The project file: a [whet] group whose keys are long options, and `files` for the operands. */
#include "cli/project_file.h"

#include "base/files.h"
#include "base/formats.h"
#include "base/in_place.h"
#include "base/process.h"
#include "base/wordlist.h"

#include <string.h>

enum { VERSION = PROJECT_VERSION };

static const char GROUP[] = "whet";

/* Not those that would make a bare command write the user's files or trust a recipe. */
static const char *const keys[] = {
    "version",
    "files",
    "cc",
    "flags",
    "args",
    "launcher",
    "build",
    "run",
    "stdin",
    "compare",
    "check",
    "tolerance",
    "absolute-tolerance",
    "timeout",
    "budget",
    "search",
    "seed",
    "threads",
    "reassociate",
    "no-compile",
    "fast-math",
    "unconfined",
    "patch-only",
    NULL,
};

static const char *file_name(const Cli *cli)
{
    return cli_is_given(cli, "project") ? cli_text(cli, "project") : PROJECT_FILE;
}

/* A list is written as shell words. */
static Status supply_list(Cli *cli, const char *key, const char *value)
{
    StringList words;
    if (!wordlist_split(cli->arena, value, &words) || words.count == 0)
        return cli_fail(cli, "%s: `%s` is empty or has an open quote", file_name(cli), key);
    for (int i = 0; i < words.count; i++) {
        if (strcmp(key, "files") == 0)
            VECTOR_PUSH(cli->arena, &cli->operands, words.items[i]);
        else
            cli_supply(cli, key, words.items[i]);
    }
    return STATUS_OK;
}

static Status supply(Cli *cli, const char *key, const char *value)
{
    if (!g_strv_contains(keys, key))
        return cli_fail(cli, "%s: `%s` is not a setting of a project file", file_name(cli), key);
    if (strcmp(key, "files") == 0)
        return cli->operands.count > 0 ? STATUS_OK : supply_list(cli, key, value);
    const CliOption *option = cli_option(cli, key);
    if (!option || cli_is_given(cli, key))
        return STATUS_OK;
    if (option->kind == OPTION_TEXTS)
        return supply_list(cli, key, value);
    bool is_flag = option->kind == OPTION_FLAG;
    if (is_flag && strcmp(value, "false") == 0)
        return STATUS_OK;
    if (is_flag && strcmp(value, "true") != 0)
        return cli_fail(cli, "%s: `%s` is true or false", file_name(cli), key);
    if (cli_supply(cli, key, is_flag ? NULL : value))
        return STATUS_OK;
    return cli_fail(cli, "that value comes from %s", file_name(cli));
}

static Status parse(Cli *cli, const char *text, GKeyFile *file)
{
    g_autoptr(GError) error = NULL;
    text += source_mark_size(text);
    if (!g_key_file_load_from_data(file, text, strlen(text),
                                   G_KEY_FILE_KEEP_COMMENTS | G_KEY_FILE_KEEP_TRANSLATIONS, &error))
        return cli_fail(cli, "%s: %s", file_name(cli), error->message);
    int version = g_key_file_get_integer(file, GROUP, "version", NULL);
    if (version < 1)
        return cli_fail(cli, "%s must start with the lines [whet] and version=%d", file_name(cli),
                        VERSION);
    if (version > VERSION)
        return cli_fail(cli, "%s is of version %d, and this whet reads up to %d", file_name(cli),
                        version, VERSION);
    return STATUS_OK;
}

static Status supply_all(Cli *cli, GKeyFile *file)
{
    g_auto(GStrv) present = g_key_file_get_keys(file, GROUP, NULL, NULL);
    Status status = STATUS_OK;
    for (char **key = present; *key && status == STATUS_OK; key++) {
        char *value =
            arena_defer(cli->arena, g_key_file_get_value(file, GROUP, *key, NULL), g_free);
        status = supply(cli, arena_strdup(cli->arena, *key), g_strchomp(value));
    }
    return status;
}

Status project_file_load(Cli *cli)
{
    const char *name = file_name(cli), *problem = NULL;
    bool has_program = cli->operands.count > 0 || cli_is_given(cli, "build");
    bool is_demanded = cli_is_given(cli, "project") && !cli_is_given(cli, "save");
    if (!is_demanded && (has_program || !g_file_test(name, G_FILE_TEST_EXISTS)))
        return STATUS_OK;
    const Source *source = source_load(cli->arena, name, &problem);
    if (!source)
        return cli_fail(cli, "cannot read %s: %s", name, problem);
    g_autoptr(GKeyFile) file = g_key_file_new();
    return parse(cli, source->text, file) == STATUS_OK ? supply_all(cli, file) : STATUS_FAILED;
}

static const char *value_of(Cli *cli, const char *key)
{
    const CliOption *option = cli_option(cli, key);
    StringList words = cli->operands;
    if (strcmp(key, "files") != 0) {
        if (!option || !cli_is_given(cli, key))
            return NULL;
        if (option->kind != OPTION_TEXTS)
            return option->kind == OPTION_FLAG ? "true" : cli_text(cli, key);
        words = cli_texts(cli, key);
    }
    return words.count > 0 ? process_describe(cli->arena, &(Command){.arguments = words}) : NULL;
}

/* Comments stay, and so do the keys that this command has no option for. */
Status project_file_save(Cli *cli)
{
    const char *name = file_name(cli), *saved = file_read(cli->arena, name, NULL);
    if (!saved && path_exists(name))
        return cli_fail(cli, "cannot read %s, so it is not replaced", name);
    g_autoptr(GKeyFile) file = g_key_file_new();
    if (saved && *saved && parse(cli, saved, file) != STATUS_OK)
        return STATUS_FAILED;
    g_key_file_set_integer(file, GROUP, "version", VERSION);
    for (const char *const *key = keys; *key; key++) {
        const char *value = value_of(cli, *key);
        if (value && strchr(value, '\n'))
            return cli_fail(cli, "--%s has a line break, which %s cannot hold", *key, name);
        if (value)
            g_key_file_set_value(file, GROUP, *key, value);
        else if (cli_option(cli, *key) || g_str_equal(*key, "files"))
            g_key_file_remove_key(file, GROUP, *key, NULL);
    }
    g_autofree char *text = g_key_file_to_data(file, NULL, NULL);
    const char *problem = saved && *saved
                              ? in_place_edit(cli->arena, &(FileEdit){name, saved, text}, 1)
                              : file_replace(cli->arena, name, text, -1);
    return problem ? cli_fail(cli, "%s", problem) : STATUS_OK;
}
