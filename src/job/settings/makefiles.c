/* make itself is asked. A dry run appends a marker to each variable that may hold flags, and the
 * commands that it prints show where each one ends up. */
#include "job/settings/makefiles.h"

#include "base/files.h"
#include "base/wordlist.h"
#include "project/command_lines.h"

#include <string.h>

static const char USUAL[] = "CFLAGS CXXFLAGS FFLAGS FCFLAGS LDFLAGS";
static const char COMPILERS[] = "CC CXX FC F77 F90";

/* The variable, make's folder, and its makefile, which it reads after ours. */
static const char MARKING[] = "%%: private override %s += "
                              "@whet@%s@$(CURDIR)@$(word 2,$(MAKEFILE_LIST))@\n";
static const char MARKER[] = "@whet@(\\w+)@([^@]*)@([^@]*)@";

static void add_names(Arena *arena, const char *text, GHashTable *names)
{
    g_autoptr(GRegex) regex =
        g_regex_new("\\$[({](?!MAKEFLAGS|MFLAGS)(\\w*(?:FLAG|OPT)\\w*)[)}]", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, text ? text : "", 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL))
        g_hash_table_add(names, arena_defer(arena, g_match_info_fetch(match, 1), g_free));
}

static const char *marking_text(Arena *arena, const Project *project)
{
    GHashTable *names = arena_string_table(arena);
    StringList known;
    wordlist_split(arena, arena_printf(arena, "%s %s", USUAL, COMPILERS), &known);
    for (int i = 0; i < known.count; i++)
        g_hash_table_add(names, (void *)known.items[i]);
    const StringList *files = sandbox_tree_files(project_sandbox(project));
    for (int i = 0; i < files->count; i++)
        if (g_regex_match_simple("^(gnu)?make|\\.(mk|make?)$", path_name(files->items[i]),
                                 G_REGEX_RAW | G_REGEX_CASELESS, 0))
            add_names(arena, file_read(arena, files->items[i], NULL), names);
    GString *text = arena_string(arena);
    GHashTableIter iterator;
    void *name = NULL;
    for (g_hash_table_iter_init(&iterator, names); g_hash_table_iter_next(&iterator, &name, NULL);)
        g_string_append_printf(text, MARKING, (const char *)name, (const char *)name);
    return text->str;
}

/* Whether it compiles a source or links objects. */
static bool calls_compiler(const char *command)
{
    g_auto(GStrv) words = g_strsplit_set(command, " \t", -1);
    bool has_input = false;
    for (char **word = words; *word; word++)
        has_input |= file_is_compiled(*word) || file_kind(*word) == FILE_OBJECT;
    return has_input && g_regex_match_simple("\\s-[co]\\s", command, G_REGEX_RAW, 0) &&
           !g_regex_match_simple("^\\s*(echo|printf|install)\\s", command, G_REGEX_RAW, 0);
}

static const char *after_level(const char *command)
{
    const char *last = command;
    for (const char *at = command; (at = strstr(at, " -O")); at++)
        last = at;
    return last;
}

/* Its file is NULL if that is not the user's. */
static MakeVariable variable_of(Arena *arena, const Project *project, const GMatchInfo *match)
{
    const char *fields[3];
    for (int i = 0; i < 3; i++)
        fields[i] = arena_defer(arena, g_match_info_fetch(match, i + 1), g_free);
    const char *home = path_real(arena, ".");
    const char *folder = sandbox_real_path(arena, project_sandbox(project), fields[1]);
    const char *file = path_inside(home, path_absolute(arena, folder, fields[2]));
    return (MakeVariable){fields[0], file && path_exists(file) ? file : NULL,
                          g_str_equal(folder, home)};
}

static int merit(const MakeVariables *chosen, const MakeVariable *variable)
{
    enum { COMPILER = 1, OTHER, CONVENTIONAL, CHOSEN };
    if (!variable->file)
        return 0;
    for (int i = 0; i < chosen->count; i++)
        if (g_str_equal(chosen->items[i].name, variable->name) &&
            g_str_equal(chosen->items[i].file, variable->file))
            return CHOSEN;
    if (wordlist_has(USUAL, variable->name))
        return CONVENTIONAL;
    return wordlist_has(COMPILERS, variable->name) ? COMPILER : OTHER;
}

/* Returns false if the text has no variable. */
static bool cover(Arena *arena, const Project *project, const char *text, MakeVariables *chosen)
{
    g_autoptr(GRegex) regex = g_regex_new(MARKER, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    MakeVariable best = {0};
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        const MakeVariable variable = variable_of(arena, project, match);
        if (merit(chosen, &variable) >= merit(chosen, &best))
            best = variable;
    }
    if (best.file && merit(chosen, &best) == merit(&(MakeVariables){0}, &best))
        VECTOR_PUSH(arena, chosen, best);
    return best.file != NULL;
}

MakeVariables makefiles_find_variables(Arena *arena, Project *project, bool follows_level)
{
    MakeVariables chosen = {0};
    const char *path = path_join(arena, project_scratch(project), "markers.mk");
    if (file_write(arena, path, marking_text(arena, project), -1))
        return chosen;
    const Command variables =
        process_command(arena, "MAKEFLAGS=n", arena_printf(arena, "MAKEFILES=%s", path), NULL);
    const ProcessResult result = project_rehearse_build(arena, project, &variables.arguments);
    GString *text = g_string_append(arena_string(arena), result.output);
    g_string_replace(text, "\\\n", " ", 0);
    g_auto(GStrv) commands = g_strsplit(text->str, "\n", -1);
    bool is_whole = process_succeeded(&result);
    for (char **command = commands; *command && is_whole; command++)
        if (calls_compiler(*command))
            is_whole =
                cover(arena, project, follows_level ? after_level(*command) : *command, &chosen);
    return is_whole ? chosen : (MakeVariables){0};
}
