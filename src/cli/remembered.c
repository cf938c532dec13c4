/* The options that a recipe and a patched file remember. */
#include "cli/remembered.h"

#include "base/files.h"
#include "base/process.h"
#include "base/wordlist.h"

#include <string.h>

/* Not --unconfined: a comment in a source file must not lift the protection of the user's files. */
static const char *const names[] = {"cc",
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
                                    "kernel",
                                    "threads",
                                    "reassociate",
                                    "fast-math",
                                    "no-compile",
                                    NULL};

static bool matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

const char *remembered_options(Cli *cli, const StringList *files)
{
    Arena *arena = cli->arena;
    const char *here = path_absolute(arena, NULL, ".");
    StringList words = {0};
    for (int i = 0; i < files->count; i++) {
        const char *inside = path_inside(here, path_absolute(arena, NULL, files->items[i]));
        const char *file = inside ? inside : files->items[i];
        VECTOR_PUSH(arena, &words, *file == '-' ? arena_printf(arena, "./%s", file) : file);
    }
    for (const char *const *name = names; *name; name++) {
        const CliOption *option = cli_option(cli, *name);
        if (!option || !cli_is_given(cli, *name))
            continue;
        const StringList values = cli_texts(cli, *name);
        if (option->kind == OPTION_FLAG)
            VECTOR_PUSH(arena, &words, arena_printf(arena, "--%s", *name));
        for (int i = option->kind == OPTION_TEXTS ? 0 : values.count - 1;
             i >= 0 && i < values.count; i++) {
            if (matches("(?i)token|secret|passw|credential|api.?key|://\\S*@|\\n", values.items[i]))
                continue;
            VECTOR_PUSH(arena, &words, arena_printf(arena, "--%s", *name));
            VECTOR_PUSH(arena, &words, values.items[i]);
        }
    }
    return process_describe(arena, &(Command){.arguments = words});
}

StringList remembered_files(Cli *cli, const char *options)
{
    StringList words;
    wordlist_split(cli->arena, options, &words);
    int count = 0;
    while (count < words.count && !g_str_has_prefix(words.items[count], "--"))
        count++;
    return (StringList){words.items, count, 0};
}

/* Of one option; "" for each time that a flag is there. */
static StringList values_of(Cli *cli, const char *options, const char *name)
{
    StringList words, values = {0};
    wordlist_split(cli->arena, options, &words);
    for (int i = remembered_files(cli, options).count; i < words.count; i++) {
        const char *own = words.items[i] + strspn(words.items[i], "-");
        const bool is_flag = wordlist_has("reassociate fast-math no-compile", own);
        i += !is_flag;
        if (i < words.count && g_str_equal(own, name))
            VECTOR_PUSH(cli->arena, &values, is_flag ? "" : words.items[i]);
    }
    return values;
}

bool remembered_supply(Cli *cli, const char *options)
{
    for (const char *const *name = names; *name; name++) {
        const CliOption *option = cli_option(cli, *name);
        const StringList values =
            option && !cli_is_given(cli, *name) ? values_of(cli, options, *name) : (StringList){0};
        for (int i = 0; i < values.count; i++)
            if (!cli_supply(cli, *name, option->kind == OPTION_FLAG ? NULL : values.items[i]))
                return false;
    }
    return true;
}

void remembered_supply_compiler(Cli *cli, const char *options)
{
    static const char *const harmless[][2] = {
        {"cc", "^(cc|[cg]\\+\\+|gcc|gfortran|clang(\\+\\+)?|flang(-new)?|icp?x|ifx)(-[0-9]+)?\\z"},
        {"flags", "^(\\s*(-O\\w*|-g\\w*|-l\\w+|-[DU][\\w=.,+-]+|-I\\s*[\\w./+-]+|-std=[\\w+]+|-cpp|"
                  "-m(?!llvm|odule)[\\w=.-]+|-W[\\w=-]+|-f(no-)?(openmp(-simd)?|fast-math|wrapv|"
                  "strict-aliasing|unroll-loops|fp-contract=\\w+|default-[\\w-]+|"
                  "(fixed|free)-(form|line-length-\\w+)))(\\s+|\\z))*\\z"}};
    for (size_t i = 0; i < G_N_ELEMENTS(harmless); i++) {
        const char *name = harmless[i][0];
        const StringList values = values_of(cli, options, name);
        if (values.count == 0 || g_strcmp0(cli_text(cli, name), values.items[0]) == 0)
            continue;
        if (!cli_is_given(cli, name) &&
            (cli_is_given(cli, "trust-recipe") || matches(harmless[i][1], values.items[0])))
            cli_supply(cli, name, values.items[0]);
        else
            diag_remark(&cli->diag, NOWHERE, "the recipe was tuned under --%s '%s'", name,
                        values.items[0]);
    }
}
