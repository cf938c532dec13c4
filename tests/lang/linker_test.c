/* Which differences between two files' flags keep code from moving between them. */
#include "il/program.h"
#include "lang/linker.h"
#include "support/unit_support.h"

#define DATA TESTS_DIR "/lang/data/"

typedef struct {
    const Unit *caller, *callee;
} Pair;

static const ReadOptions *options_of(Arena *arena, const char *flags)
{
    ReadOptions *options = ARENA_NEW(arena, ReadOptions);
    g_auto(GStrv) words = g_strsplit(flags, " ", -1);
    for (char **word = words; *word; word++)
        VECTOR_PUSH(arena, &options->flags, arena_strdup(arena, *word));
    return options;
}

static Pair read_pair(Arena *arena, const char *caller_flags, const char *callee_flags)
{
    CompiledFile files[] = {{DATA "caller.c", options_of(arena, caller_flags)},
                            {DATA "callee.c", options_of(arena, callee_flags)}};
    const Unit *unit = language_read(arena, files[0].path, files[0].options, &(Diag){0});
    assert_non_null(unit);
    linker_attach(unit, files[0], &(CompiledFiles){.items = files, .count = 2});
    const Expr *call = stmt_unwrap(unit->routines.items[0].body)->as.evaluate;
    const BodyList bodies = program_bodies(unit, expr_variable(call->operands.items[0]));
    assert_int_equal(bodies.count, 1);
    return (Pair){unit, bodies.items[0].unit};
}

static void warnings_and_paths_do_not_count(void **state)
{
    const Pair pair = read_pair(*state, "-O2 -Wall -Ia -g -DN=1", "-I b -O2 -fPIC -DN=1");
    assert_null(linker_other_flag(pair.caller, pair.callee));
    assert_null(linker_other_macro(pair.caller, pair.callee));
}

static void arithmetic_and_macros_count(void **state)
{
    const Pair pair = read_pair(*state, "-O2 -D N=1", "-O2 -ffast-math -D N=2");
    assert_string_equal(linker_other_flag(pair.caller, pair.callee), "-ffast-math");
    assert_string_equal(linker_other_macro(pair.caller, pair.callee), "-D N=1");
}

static void the_order_counts(void **state)
{
    const Pair pair = read_pair(*state, "-O0 -O2", "-O2 -O0");
    assert_string_equal(linker_other_flag(pair.caller, pair.callee), "-O0 in that place");
}

int main(void)
{
    const struct CMUnitTest tests[] = {ARENA_TEST(warnings_and_paths_do_not_count),
                                       ARENA_TEST(arithmetic_and_macros_count),
                                       ARENA_TEST(the_order_counts)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
