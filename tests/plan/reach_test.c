/* Every pass can be reached by the planner, and every move can be suggested. */
#include "base/files.h"
#include "driver/table.h"
#include "plan/strategy.h"
#include "support/unit_support.h"

#include <string.h>

#define SOURCES TESTS_DIR "/../src"

/* All the C files in and below a folder. */
static void read_sources(Arena *arena, const char *folder, GString *out)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name = NULL; listing && (name = g_dir_read_name(listing));) {
        const char *path = path_join(arena, folder, name);
        if (g_str_has_suffix(name, ".c"))
            g_string_append(out, file_read(arena, path, NULL));
        else
            read_sources(arena, path, out);
    }
}

/* The steps of the pieces that some nest may suit, and the helpers that they call. */
static void add_steps(Arena *arena, const NestStrategies *all, const NestStrategyList *pieces,
                      GString *out)
{
    for (int i = 0; i < pieces->count; i++) {
        const NestStrategy *piece = &pieces->items[i];
        assert_int_equal(piece->needs & piece->shuns, 0);
        g_string_append(out, strategy_helpers(arena, all, piece->text)->str);
        g_string_append(out, piece->text);
    }
}

/* As the argument of a call, or as an item of a list that a loop goes over. */
static bool names_pass(Arena *arena, const char *steps, const char *pass)
{
    const char *pattern = arena_printf(
        arena, "(\\b(apply|try)\\(|ipairs\\(\\{[^}]*|\\bstep_on\\([^\"]*|\"\\()\\\\?\"%s\\\\?\"",
        pass);
    return g_regex_match_simple(pattern, steps, 0, 0);
}

static void every_pass_is_in_a_plan(void **state)
{
    Arena *arena = *state;
    const NestStrategies all = strategy_load(arena);
    GString *steps = arena_string(arena);
    add_steps(arena, &all, &all.strategies, steps);
    add_steps(arena, &all, &all.moves, steps);
    assert_true(names_pass(arena, steps->str, "tile"));
    assert_false(names_pass(arena, steps->str, "rows"));
    /* The steps for path profiles and for memory are written in C. */
    read_sources(arena, SOURCES "/plan", steps);
    GString *missing = arena_string(arena);
    for (const Pass *const *pass = pass_table; *pass; pass++)
        if (!(*pass)->takes_arrays_that_grow && !names_pass(arena, steps->str, (*pass)->name))
            g_string_append_printf(missing, " %s", (*pass)->name);
    assert_string_equal(missing->str, "");
}

static void every_reason_is_a_trait_or_a_refusal(void **state)
{
    Arena *arena = *state;
    const NestStrategyList moves = strategy_load(arena).moves;
    GString *sources = arena_string(arena), *unknown = arena_string(arena);
    read_sources(arena, SOURCES, sources);
    for (int i = 0; i < moves.count; i++)
        for (int k = 0; k < moves.items[i].reasons.count; k++) {
            const char *reason = moves.items[i].reasons.items[k], *slash = strchr(reason, '/');
            const char *code = arena_printf(arena, "\"%s\"", slash ? slash + 1 : reason);
            const bool has_pass =
                !slash || pass_find(arena_strndup(arena, reason, (size_t)(slash - reason)));
            if (!trait_named(reason) && !(has_pass && strstr(sources->str, code)))
                g_string_append_printf(unknown, " %s", reason);
        }
    assert_true(moves.count > 0);
    assert_string_equal(unknown->str, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {ARENA_TEST(every_pass_is_in_a_plan),
                                       ARENA_TEST(every_reason_is_a_trait_or_a_refusal)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
