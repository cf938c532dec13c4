/* USE statements, and finding the modules that they name: earlier in the file, in the program's
 * other files, or else in the one file beside it or in an include folder that defines them. */
#include "base/files.h"
#include "lang/fortran/read/reader.h"

#include <string.h>

enum { DEEPEST_USE = 100, MOST_NEIGHBOURS = 5000 };

/* Modules and include files whose names all start in a known way, with the kinds that they define.
 */
static const struct {
    const char *name, *prefixes, *kinds;
} libraries[] = {
    {"iso_c_binding", "c_",
     "c_float 4 c_double 8 c_float_complex 4 c_double_complex 8 c_short 2 c_int 4 c_long 8 "
     "c_long_long 8 c_size_t 8 c_intptr_t 8 c_ptrdiff_t 8 c_int8_t 1 c_int16_t 2 c_int32_t 4 "
     "c_int64_t 8 c_bool 1 c_signed_char 1"},
    {"iso_fortran_env",
     "input_unit output_unit error_unit iostat_ stat_ atomic_ compiler_ character_ numeric_ "
     "file_storage "
     "integer_kinds real_kinds logical_kinds lock_type event_type team_type",
     "int8 1 int16 2 int32 4 int64 8 real32 4 real64 8 real128 16"},
    {"ieee_arithmetic", "ieee_", ""},
    {"ieee_exceptions", "ieee_", ""},
    {"ieee_features", "ieee_", ""},
    {"omp_lib", "omp_ openmp_ kmp_", ""},
    {"omp_lib.h", "omp_ openmp_ kmp_", ""},
    {"openacc", "acc_ openacc_", ""},
    {"mpi", "mpi pmpi ompi_", ""},
    {"mpi_f08", "mpi pmpi ompi_", ""},
    {"mpif.h", "mpi pmpi ompi_", ""},
    {"netcdf", "nf", ""},
    {"netcdf.inc", "nf nc", ""},
};

static bool import_library(Arena *arena, const char *name, Import *import)
{
    for (size_t i = 0; i < G_N_ELEMENTS(libraries); i++) {
        if (!g_str_equal(name, libraries[i].name))
            continue;
        import->prefix = libraries[i].prefixes;
        import->module = scope_new(arena, SCOPE_MODULE, NULL);
        g_auto(GStrv) kinds = g_strsplit(libraries[i].kinds, " ", -1);
        for (char **pair = kinds; *pair; pair += 2) {
            const char *key = arena_strdup(arena, pair[0]);
            Entity *kind = scope_declare(import->module, key, key, NOWHERE);
            kind->symbol.type = kind->base = &type_int;
            kind->symbol.kind = SYMBOL_CONSTANT;
            kind->symbol.value = build_integer(arena, g_ascii_strtoll(pair[1], NULL, 10));
        }
        return true;
    }
    return false;
}

static void add_import(Scope *scope, Import import)
{
    VECTOR_PUSH(scope->arena, &scope->imports, import);
    if (scope->imported)
        g_hash_table_remove_all(scope->imported);
}

void fortran_note_missing_include(Scope *scope, const LogicalLine *line)
{
    Import import = {0};
    if (import_library(scope->arena, line->text, &import))
        add_import(scope, import);
    else
        scope->has_unseen_lines = true;
}

/* Notes each line of the form "module NAME". A name that two files define gets "". */
static void index_file(Arena *arena, const char *path, GHashTable *index)
{
    g_autofree char *text = NULL;
    const Language *language = language_of_path(path);
    if (!language || language->read != fortran_read || !g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
        !g_file_get_contents(path, &text, NULL, NULL))
        return;
    for (const char *at = text; at; at = strchr(at, '\n')) {
        at += strspn(at, " \t\r\n\xef\xbb\xbf");
        if (g_ascii_strncasecmp(at, "module", strlen("module")) != 0)
            continue;
        const char *name = at + strlen("module");
        name += strspn(name, " \t");
        const char *end = line_skip_name(name);
        char *key = arena_defer(arena, g_ascii_strdown(name, end - name), g_free);
        const char *known = g_hash_table_lookup(index, key);
        if (strchr("\r\n!;", end[strspn(end, " \t")]) || end[strspn(end, " \t")] == '\0' ||
            strspn(end, " ") > 8)
            g_hash_table_insert(index, key,
                                (void *)(known && !g_str_equal(known, path) ? "" : path));
    }
}

static GHashTable *index_other_sources(Arena *arena, const ReadOptions *options)
{
    GHashTable *index = arena_string_table(arena);
    for (int i = 0; i < options->other_sources.count; i++)
        index_file(arena, path_absolute(arena, NULL, options->other_sources.items[i]), index);
    return index;
}

static GHashTable *index_neighbours(Arena *arena, const StringList *folders)
{
    GHashTable *index = arena_string_table(arena);
    for (int i = 0; i < folders->count; i++) {
        StringList names = folder_list(arena, folders->items[i]);
        for (int k = 0; k < names.count && names.count <= MOST_NEIGHBOURS; k++)
            index_file(
                arena,
                path_absolute(arena, NULL, path_join(arena, folders->items[i], names.items[k])),
                index);
    }
    return index;
}

static const char *module_path(Reader *reader, const char *name)
{
    Library *library = reader->library;
    if (!library->other_sources)
        library->other_sources = index_other_sources(reader->arena, library->options);
    const char *path = g_hash_table_lookup(library->other_sources, name);
    if (path)
        return path;
    if (!library->neighbours)
        library->neighbours =
            index_neighbours(reader->arena, &library->details->scanned->settings.folders);
    return g_hash_table_lookup(library->neighbours, name);
}

Scope *fortran_module(Reader *reader, const char *name)
{
    Library *library = reader->library;
    if (g_hash_table_contains(library->modules, name))
        return g_hash_table_lookup(library->modules, name);
    const char *path = module_path(reader, name), *problem = NULL;
    if (!path || !*path || library->depth > DEEPEST_USE ||
        !g_hash_table_add(library->files_read, (void *)path))
        return NULL;
    const Source *source = source_load(reader->arena, path, &problem);
    Diag quiet = {0};
    Reader *other = source ? fortran_reader(library, source, &quiet) : NULL;
    if (!other)
        return NULL;
    GHashTable *externals = library->externals;
    library->externals = arena_string_table(reader->arena);
    library->depth++;
    fortran_read_scopes(other);
    fortran_drop_changing_bounds(other);
    library->depth--;
    library->externals = externals;
    VECTOR_PUSH(reader->arena, &library->details->module_files, path);
    if (other->has_failed)
        g_hash_table_remove(library->modules, name);
    return g_hash_table_lookup(library->modules, name);
}

/* use [, nature] [::] name [, only :] [[local =>] name {, ...}] */
void fortran_read_use(Parser *parser)
{
    Arena *arena = parser->reader->arena;
    parser_take(parser, "use");
    if (*parser->at == ',')
        parser->at = line_find(parser->at, ":");
    parser_take(parser, "::");
    const char *name = parser_name(parser);
    Import import = {.renames = arena_string_table(arena), .renamed = arena_string_table(arena)};
    if (name && (g_hash_table_contains(parser->reader->library->modules, name) ||
                 !import_library(arena, name, &import)))
        import.module = fortran_module(parser->reader, name);
    import.is_only = parser_take(parser, ",only:");
    for (bool has_more = import.is_only || parser_take(parser, ","); has_more;
         has_more = parser_take(parser, ",")) {
        const char *local = parser_name(parser);
        const char *own = parser_take(parser, "=>") ? parser_name(parser) : local;
        if (local && own) {
            g_hash_table_insert(import.renames, (void *)local, (void *)own);
            if (own != local)
                g_hash_table_add(import.renamed, (void *)own);
        }
        parser->at = line_find(parser->at, ",");
    }
    add_import(parser->scope, import);
}
