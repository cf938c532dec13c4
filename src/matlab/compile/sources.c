/* The C files that a rewritten MATLAB file needs beside it, and how they are built. */
#include "matlab/compile/sources.h"

#include "base/embedded.h"
#include "base/files.h"
#include "lang/matlab/forms.h"

#include <string.h>

static const char header_name[] = SOURCES_HEADER;

static const EmbeddedFile runtime[] = {
#include "matlab_mex.inc"
};

typedef struct {
    Arena *arena;
    GHashTable *compiled;
    const char *folder;
    NewSources *sources;
} Search;

static bool has_source(const Search *search, const char *path)
{
    for (int i = 0; i < search->sources->count; i++)
        if (g_str_equal(search->sources->items[i].path, path))
            return true;
    return false;
}

static void add_source(const Search *search, const char *name, const char *text, bool is_function)
{
    const char *path = path_join(search->arena, search->folder, name);
    if (!has_source(search, path))
        VECTOR_PUSH(search->arena, search->sources,
                    (NewSource){path, arena_strdup(search->arena, text), is_function});
}

/* The user gets one header and one source, in which the inner header comes first. */
static void add_runtime(const Search *search)
{
    GString *source = arena_string(search->arena);
    for (size_t i = 0; i < G_N_ELEMENTS(runtime); i++) {
        if (g_str_equal(runtime[i].name, header_name))
            add_source(search, header_name, runtime[i].text, false);
        else if (g_str_has_suffix(runtime[i].name, ".h"))
            g_string_prepend(source, runtime[i].text);
        else
            g_string_append_printf(source, "\n%s", runtime[i].text);
    }
    g_string_replace(source, "#include \"internal.h\"\n", "", 0);
    add_source(search, SOURCES_RUNTIME, source->str, false);
}

static bool find_function(const Expr *expr, void *context)
{
    const Search *search = context;
    const char *name =
        expr->kind == EXPR_VARIABLE && expr->as.symbol->is_generated ? expr->as.symbol->name : NULL;
    const char *text = name ? g_hash_table_lookup(search->compiled, name) : NULL;
    if (text && !has_source(search, path_join(search->arena, search->folder, SOURCES_RUNTIME)))
        add_runtime(search);
    if (text)
        add_source(search, arena_printf(search->arena, "%s.c", name), text, true);
    return true;
}

void sources_add(Arena *arena, const Unit *unit, const char *path, NewSources *sources)
{
    if (!unit->rules.arrays_grow)
        return;
    Search search = {arena, ((const MatlabFile *)unit->details)->compiled, path_folder(arena, path),
                     sources};
    /* `exist` does not look into these, but the folder above them is on the path. */
    while (g_regex_match_simple("^(private$|[@+])", path_name(search.folder), G_REGEX_RAW, 0))
        search.folder = path_folder(arena, search.folder);
    for (int i = 0; i < unit->routines.count; i++)
        if (unit->routines.items[i].body->text != TEXT_VERBATIM)
            stmt_walk_exprs(unit->routines.items[i].body, find_function, &search);
}

const char *sources_write(Arena *arena, const NewSource *source)
{
    if (!path_exists(source->path))
        return file_replace(arena, source->path, source->text, -1);
    return g_strcmp0(file_read(arena, source->path, NULL), source->text) == 0
               ? NULL
               : arena_printf(arena, "%s is in the way of a new file; move it", source->path);
}

/* Otherwise the compiler may round differently from the C library, as in x * x for pow(x, 2). */
Command sources_compiler(Arena *arena)
{
    return process_command(arena, "cc", "-O2", "-ffp-contract=off", "-fno-builtin", "-fPIC", NULL);
}

static const char *as_operand(Arena *arena, const char *path)
{
    path += g_str_has_prefix(path, "./") ? 2 : 0;
    return *path == '-' || *path == '@' ? arena_printf(arena, "./%s", path) : path;
}

const char *sources_product(Arena *arena, const char *function)
{
    return arena_printf(arena, "%.*smex", (int)strlen(function) - 1, function);
}

Command sources_command(Arena *arena, const char *function, const char *runtime_path)
{
    Command command = sources_compiler(arena);
    function = as_operand(arena, function);
    const char *words[] = {"-shared",
                           "-o",
                           sources_product(arena, function),
                           function,
                           as_operand(arena, runtime_path),
                           "-lm"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        VECTOR_PUSH(arena, &command.arguments, words[i]);
    return command;
}

StringList sources_commands(Arena *arena, const NewSources *sources)
{
    StringList commands = {0};
    for (int i = 0; i < sources->count; i++) {
        const char *path = sources->items[i].path;
        Command command = sources_command(
            arena, path, path_join(arena, path_folder(arena, path), SOURCES_RUNTIME));
        if (sources->items[i].is_function)
            VECTOR_PUSH(arena, &commands, process_describe(arena, &command));
    }
    return commands;
}
