/* The table of languages. Each is a file FOLDER/language_NAME.c that defines a Language of that
 * name; the build makes the table from the files. */
#include "lang/language.h"

#include "il/facts.h"
#include "il/program.h"

#include <string.h>

#define ROW(name) extern const Language name;
#include "languages.inc"
#undef ROW

#define ROW(name) &(name),
static const Language *const languages[] = {
#include "languages.inc"
};
#undef ROW

const Language *language_of_path(const char *path)
{
    for (size_t i = 0; i < G_N_ELEMENTS(languages); i++)
        for (const char *const *extension = languages[i]->extensions; *extension; extension++)
            if (g_str_has_suffix(path, *extension))
                return languages[i];
    return NULL;
}

static const char *known_extensions(Arena *arena)
{
    GString *list = arena_string(arena);
    for (size_t i = 0; i < G_N_ELEMENTS(languages); i++)
        for (const char *const *extension = languages[i]->extensions; *extension; extension++)
            g_string_append_printf(list, " %s", *extension);
    return list->str;
}

/* Flags without an optimization level are taken for a part of the real ones. */
static SimdHint simd_hint(const ReadOptions *options)
{
    bool optimizes = false, has_openmp = false;
    for (int i = 0; i < options->flags.count; i++) {
        has_openmp |= strstr(options->flags.items[i], "openmp") != NULL;
        optimizes |= g_str_has_prefix(options->flags.items[i], "-O");
    }
    has_openmp |= !optimizes;
    const char *compiler = options->compiler ? options->compiler : "";
    if (g_regex_match_simple("\\b(clang|icx|icpx)[^/]*$", compiler, 0, 0))
        return has_openmp ? SIMD_CLANG_OPENMP : SIMD_CLANG;
    const bool is_gcc =
        !g_regex_match_simple("\\b(flang|icc|icpc|ifort|ifx|nv|pg)[^/]*$", compiler, 0, 0);
    return is_gcc && !has_openmp ? SIMD_GCC : SIMD_OPENMP;
}

Unit *language_read(Arena *arena, const char *path, const ReadOptions *options, Diag *diag)
{
    const char *problem = NULL;
    const Source *source = source_load(arena, path, &problem);
    if (!source) {
        diag_error(diag, NOWHERE, "cannot read %s: %s", path, problem);
        return NULL;
    }
    return language_read_source(arena, source, options, diag);
}

Unit *language_read_source(Arena *arena, const Source *source, const ReadOptions *options,
                           Diag *diag)
{
    const char *path = source->path;
    /* A header is read as the first of the program's other files sees it. */
    ReadOptions own = *options;
    if (!own.includer && own.other_sources.count &&
        g_regex_match_simple("\\.h(h|pp|xx)?$", path, 0, 0))
        own.includer = own.other_sources.items[0];
    options = &own;
    const Language *language = language_of_path(options->includer ? options->includer : path);
    if (!language) {
        diag_error(diag, NOWHERE, "cannot tell the language of %s; whet reads%s", path,
                   known_extensions(arena));
        return NULL;
    }
    Unit *unit = language->read(arena, source, options, diag);
    if (!unit)
        return NULL;
    unit->simd_hint = simd_hint(options);
    facts_read(unit, diag);
    program_add(NULL, unit);
    return unit;
}

GString *language_print(Arena *arena, const Unit *unit)
{
    GString *out = arena_string(arena);
    unit->language->print(unit, out);
    return out;
}

const Stmt *language_masked(const Unit *unit, const Stmt *stmt)
{
    return unit->language->masked ? unit->language->masked(unit, stmt) : NULL;
}

bool language_is_allocatable(const Unit *unit, const Expr *array)
{
    return unit->language->is_allocatable && unit->language->is_allocatable(unit, array);
}

bool language_is_assumed_size(const Unit *unit, const Expr *array)
{
    return unit->language->is_assumed_size && unit->language->is_assumed_size(unit, array);
}

bool language_is_elemental(const Unit *unit, const Expr *call)
{
    return unit->language->is_elemental && unit->language->is_elemental(call);
}
