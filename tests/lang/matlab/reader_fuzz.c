/* A libFuzzer target: any text is refused with a message, or read, printed back byte for byte, and
 * taken through every pass for MATLAB to a text that can be read again. fuzz.sh builds and runs it.
 */
#include "driver/driver.h"
#include "lang/language.h"
#include "matlab/engine/explain.h"

#include <string.h>

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chose the name
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static Unit *read_text(Arena *arena, const char *text, size_t size)
{
    const Source *source = source_new(arena, "nowhere/input.m", text, (int)size);
    return language_of_path(".m")->read(arena, source, &(ReadOptions){0}, &(Diag){0});
}

static void rewrite(Arena *arena, Unit *unit)
{
    static const char *const names[] = {"vectorize-array", "preallocate", "hoist-array",
                                        "simplify-range",  "reuse-slice", "drop-slice",
                                        "repack"};
    PassLog log = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        PassCall call = pass_call_new(arena, pass_find(names[i]));
        pass_apply_unit(&(PassContext){0}, &call, unit, &log, NULL);
    }
    ASSERT(!log.fault);
    const GString *text = language_print(arena, unit);
    ASSERT(read_text(arena, text->str, text->len));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* source_load refuses these as not text. */
    if (memchr(data, 0, size))
        return -1;
    Arena *arena = arena_new();
    Unit *unit = read_text(arena, (const char *)data, size);
    if (unit) {
        const GString *text = language_print(arena, unit);
        ASSERT(text->len == size && memcmp(text->str, data, size) == 0);
        explain_unit(&(EngineModel){.copies = {true, true}}, unit);
        rewrite(arena, unit);
    }
    arena_free(arena);
    return 0;
}
