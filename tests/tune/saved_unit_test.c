/* A unit that has been saved and read back is rewritten exactly as the one that libclang read. */
#include "base/files.h"
#include "driver/driver.h"
#include "lang/c/details.h"
#include "lang/language.h"
#include "support/unit_support.h"
#include "tune/bundle/saved_unit.h"

#include <string.h>

static const char *rewritten(Arena *arena, Unit *unit)
{
    static const char *const passes[] = {"tile", "unroll"};
    PassContext context = pass_context_new(arena);
    for (size_t i = 0; i < G_N_ELEMENTS(passes); i++) {
        PassCall call = pass_call_new(arena, pass_find(passes[i]));
        pass_apply_unit(&context, &call, unit, &(PassLog){0}, NULL);
    }
    assert_true(unit_is_changed(unit));
    return language_print(arena, unit)->str;
}

static void rewrites_are_the_same(void **state)
{
    static const char *const files[] = {"storage.c", "storage.cpp", "stated.c"};
    Arena *arena = *state;
    Diag diag = diag_to_stderr();
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        const char *path = path_join(arena, TESTS_DIR "/tune/data", files[i]);
        Unit *read = language_read(arena, path, &(ReadOptions){0}, &diag);
        assert_non_null(read);
        char *text = arena_strdup(arena, saved_unit_write(arena, read));
        Unit *loaded = saved_unit_read(arena, text);
        assert_non_null(loaded);
        assert_string_equal(rewritten(arena, loaded), rewritten(arena, read));

        strstr(text, "\"unit\":[")[strlen("\"unit\":[") + 1] = '9';
        assert_null(saved_unit_read(arena, text));
    }
}

/* A struct that has grown has a new field, which saved_unit.c must learn. */
static void every_field_is_saved(void **state)
{
    (void)state;
    const size_t sizes[] = {sizeof(Type),        sizeof(Symbol),        sizeof(Expr),
                            sizeof(Stmt),        sizeof(Unit),          sizeof(Routine),
                            sizeof(UnitDetails), sizeof(RoutineDetails)};
    const size_t known[] = {48, 96, 72, 184, 112, 64, 120, 80};
    if (sizeof(void *) != sizeof(int64_t))
        skip();
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++)
        assert_int_equal(sizes[i], known[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {ARENA_TEST(rewrites_are_the_same),
                                       cmocka_unit_test(every_field_is_saved)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
