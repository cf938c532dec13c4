/* The headers that a program's C and C++ sources include, and reading one as a source sees it. */
#include "project/headers.h"

#include "base/wordlist.h"
#include "lang/c/details.h"
#include "project/command_lines.h"

enum { MOST_INCLUDERS = 8 };

StringList headers_of(Arena *arena, const ProjectFile *source)
{
    const ReadOptions *options = &source->options;
    const Language *language = language_of_path(source->path);
    const FileKind kind = file_kind(source->path);
    StringList words = {0};
    if (!language || (kind != FILE_C && kind != FILE_CXX) || options->includer)
        return words;
    Command command =
        process_command(arena, options->compiler ? options->compiler : language->compiler, "-MM",
                        source->full_path, NULL);
    for (int i = 0; i < options->flags.count; i++)
        VECTOR_PUSH(arena, &command.arguments, options->flags.items[i]);
    command.directory = options->directory;
    command.confinement = options->guard;
    g_autoptr(GString) rule = g_string_new(process_run(arena, &command).output);
    g_string_replace(rule, "'", "\\'", 0);
    wordlist_split(arena, rule->str, &words);
    return words;
}

/* An instance of a template counts for more than a template that has none. */
static int weight(const Unit *unit)
{
    int sum = 0;
    for (int i = 0; i < unit->routines.count; i++)
        sum += ((const RoutineDetails *)unit->routines.items[i].details)->instance ? 2 : 1;
    return sum;
}

Unit *headers_read(Arena *arena, const char *path, const ProjectFiles *includers, bool is_literal,
                   const char **includer, Diag *diag)
{
    Unit *best = NULL;
    for (int i = 0; i < MIN(includers->count, MOST_INCLUDERS); i++) {
        ReadOptions *options = arena_copy(arena, &includers->items[i].options, sizeof *options);
        options->is_literal = is_literal;
        options->includer = includers->items[i].full_path;
        Unit *unit = language_read(arena, path, options, diag);
        if (!unit || (best && weight(unit) <= weight(best)))
            continue;
        best = unit;
        if (includer)
            *includer = options->includer;
    }
    return best;
}
