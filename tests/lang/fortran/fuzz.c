/* The libFuzzer target of the Fortran reader and printer; fuzz_ci.sh builds and runs it. Each input
 * is read in both source forms, with the preprocessor, and then printed from its tree. */
#include "il/verify.h"
#include "lang/fortran/fortran.h"

#include <string.h>

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void read_and_print(const char *path, const char *text, int size)
{
    Arena *arena = arena_new();
    Unit *unit = language_fortran.read(arena, source_new(arena, path, text, size),
                                       &(ReadOptions){0}, &(Diag){0});
    for (int i = 0; unit && i < unit->routines.count; i++) {
        Site body = site_of_routine(unit, &unit->routines.items[i]);
        unit_replace(&body, stmt_copy(arena, body.stmt));
    }
    if (unit && !verify_unit(unit))
        language_print(arena, unit);
    arena_free(arena);
}

// NOLINTNEXTLINE(readability-identifier-naming)
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* Loading a file refuses a NUL; and an INCLUDE is kept inside the empty working folder. */
    g_autofree char *text = g_strndup((const char *)data, size);
    if (!text || strlen(text) < size ||
        g_regex_match_simple("['\"<]\\s*/|\\.\\./", text, G_REGEX_RAW, 0))
        return -1;
    read_and_print("input.F", text, (int)size);
    read_and_print("input.F90", text, (int)size);
    return 0;
}
