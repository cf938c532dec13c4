/* Lines for a makefile or a CMakeLists.txt, or a whole command. */
#include "job/settings/lines.h"

#include "base/files.h"
#include "job/settings/makefiles.h"
#include "project/command_lines.h"

#include <string.h>

/* But for the folder of whet's own build, where the flags look for Fortran modules. */
static void add_words(Arena *arena, const Project *project, Command *command,
                      const StringList *words)
{
    for (int i = 0; i < words->count; i++)
        if (!strstr(words->items[i], project_scratch(project)))
            VECTOR_PUSH(arena, &command->arguments, words->items[i]);
}

const char *lines_command(Arena *arena, const Project *project, const Version *version,
                          const StringList *flags)
{
    const ProjectFiles *files = project_files(project);
    const ProjectSpec *spec = project_spec(project);
    const char *compiler = files->items[0].options.compiler;
    for (int i = 0; i < files->count; i++)
        if (strcmp(files->items[i].options.compiler, compiler) != 0)
            return NULL;
    Command command =
        process_command(arena, version->compiler ? version->compiler : compiler, NULL);
    const StringList link = call_sort_words(arena, &spec->flags).link;
    add_words(arena, project, &command, &files->items[0].options.flags);
    add_words(arena, project, &command, &version->flags);
    add_words(arena, project, &command, flags);
    const StringList sources = project_sources_in_order(arena, project);
    strings_append(arena, &command.arguments, &sources);
    for (int i = 0; i < spec->files.count; i++)
        if (file_kind(spec->files.items[i]) == FILE_OBJECT)
            VECTOR_PUSH(arena, &command.arguments, spec->files.items[i]);
    add_words(arena, project, &command, &version->link_objects);
    add_words(arena, project, &command, &link);
    VECTOR_PUSH(arena, &command.arguments, "-lm");
    return process_describe(arena, &command);
}

/* Puts a variable for the current folder into a flag that names it, so that the checkout can move.
 * `spell` quotes the rest. */
static const char *spell_flags(Arena *arena, const StringList *flags, const char *home_variable,
                               const char *(*spell)(Arena *, const char *))
{
    const char *home = arena_printf(arena, "%s/", path_real(arena, "."));
    GString *text = arena_string(arena);
    for (int i = 0; i < flags->count; i++) {
        GString *word = g_string_append(arena_string(arena), spell(arena, flags->items[i]));
        if (home_variable)
            g_string_replace(word, home, home_variable, 1);
        g_string_append_printf(text, "%s%s", i > 0 ? " " : "", word->str);
    }
    return text->str;
}

static const char *spell_for_shell(Arena *arena, const char *word)
{
    return process_describe(arena, &(Command){.arguments = {&word, 1, 0}});
}

static const char *spell_for_make(Arena *arena, const char *word)
{
    GString *text = g_string_append(arena_string(arena), spell_for_shell(arena, word));
    g_string_replace(text, "$", "$$", 0);
    g_string_replace(text, "#", "\\#", 0);
    return text->str;
}

static const char *spell_for_cmake(Arena *arena, const char *word)
{
    if (!strchr(word, '/'))
        return word;
    GString *text = g_string_append(arena_string(arena), "\"");
    for (; *word; word++)
        g_string_append_printf(text, "%s%c", strchr("\\\"$;", *word) ? "\\" : "", *word);
    return g_string_append_c(text, '"')->str;
}

static void add_line(Arena *arena, BuildEdits *edits, const char *file, const char *where,
                     const char *line)
{
    int at = 0;
    while (at < edits->count && strcmp(edits->items[at].where, where) != 0)
        at++;
    if (at == edits->count)
        VECTOR_PUSH(arena, edits, (BuildEdit){file, where, {0}});
    VECTOR_PUSH(arena, &edits->items[at].lines, line);
}

static void add_for_cmake(Arena *arena, const StringList *flags, BuildEdits *edits)
{
    static const char *const commands[] = {"add_compile_options", "add_link_options"};
    const char *words = spell_flags(arena, flags, "${CMAKE_CURRENT_SOURCE_DIR}/", spell_for_cmake);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        add_line(arena, edits, "CMakeLists.txt", "Add to CMakeLists.txt, after project()",
                 arena_printf(arena, "%s(%s)", commands[i], words));
}

/* Without `override` a variable that is set on make's command line would stay as it is. */
static void add_for_make(Arena *arena, Project *project, const StringList *flags, BuildEdits *edits)
{
    const MakeVariables variables =
        makefiles_find_variables(arena, project, strings_have_prefix(flags, "-O"));
    for (int i = 0; i < variables.count; i++) {
        const MakeVariable *variable = &variables.items[i];
        add_line(arena, edits, variable->file,
                 arena_printf(arena, "Add to the end of %s", variable->file),
                 arena_printf(arena, "override %s += %s", variable->name,
                              spell_flags(arena, flags, variable->is_at_top ? "$(CURDIR)/" : NULL,
                                          spell_for_make)));
    }
}

BuildEdits lines_for_flags(Arena *arena, Project *project, const Version *version,
                           const StringList *flags)
{
    BuildEdits edits = {0};
    const char *command =
        project_spec(project)->build ? NULL : lines_command(arena, project, version, flags);
    if (command)
        add_line(arena, &edits, NULL, "Build with", command);
    else if (project_uses_cmake(project) && path_exists("CMakeLists.txt"))
        add_for_cmake(arena, flags, &edits);
    else if (project_spec(project)->build && !project_uses_cmake(project))
        add_for_make(arena, project, flags, &edits);
    if (edits.count == 0)
        add_line(arena, &edits, NULL, "Add to the end of every compile and link command",
                 spell_flags(arena, flags, NULL, spell_for_shell));
    return edits;
}
