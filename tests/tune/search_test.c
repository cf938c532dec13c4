/* The strategies, on a made-up recipe with conditional parameters. */
#include "support/unit_support.h"
#include "tune/search/search.h"

#include <math.h>
#include <string.h>

enum { POINTS = 1 + (8 * 8) + (8 * 8 * 4) + 3, STRATEGIES = STRATEGY_ANNEALING + 1 };

typedef struct {
    Arena *arena;
    const Settings *settings;
    ParameterList met;
} Run;

static int meet(Run *run, const char *name, ParameterKind kind, int count)
{
    Parameter parameter = {.name = name, .kind = kind, .fallback = "0", .value = "0"};
    for (int i = 0; i < count; i++)
        VECTOR_PUSH(run->arena, &parameter.values, arena_printf(run->arena, "%d", i));
    for (int i = 0; i < run->settings->count; i++)
        if (strcmp(run->settings->items[i].name, name) == 0)
            parameter.value = run->settings->items[i].value;
    VECTOR_PUSH(run->arena, &run->met, parameter);
    return (int)g_ascii_strtoll(parameter.value, NULL, 10);
}

/* The least cost, 0.2, is at plan 1 with rows 5, columns 2, jam 1 and depth 3. */
static double cost_of(Run *run)
{
    int plan = meet(run, "nest.plan", PARAMETER_CHOICE, 3);
    if (plan != 1)
        return plan == 0 ? 1 : 0.9 + (0.1 * meet(run, "nest.other", PARAMETER_INTEGER, 3));
    int rows = meet(run, "nest.rows", PARAMETER_INTEGER, 8);
    int columns = meet(run, "nest.columns", PARAMETER_INTEGER, 8);
    double cost = 0.2 + (0.03 * abs(rows - 5)) + (0.04 * abs(columns - 2));
    if (!meet(run, "nest.jam", PARAMETER_SWITCH, 2))
        return cost + 0.15;
    int depth = meet(run, "nest.depth", PARAMETER_INTEGER, 4);
    return rows == 7 ? INFINITY : cost + (0.02 * (3 - depth));
}

/* Each trial as text, and the number of the one that found the best point. */
static StringList run_search(Arena *arena, Search *search, int most, int *found)
{
    StringList trials = {.items = ARENA_ARRAY(arena, const char *, most), .capacity = most};
    for (Settings settings; trials.count < most && search_next(search, &settings);) {
        Run run = {arena, &settings, {0}};
        double cost = cost_of(&run);
        search_score(search, search_visit(search, &run.met), cost);
        GString *text = arena_string(arena);
        for (int i = 0; i < run.met.count; i++)
            g_string_append(text, run.met.items[i].value);
        VECTOR_PUSH(arena, &trials, text->str);
        if (cost < 0.201) {
            *found = trials.count;
            most = most < POINTS ? 0 : most;
        }
    }
    return trials;
}

static void every_point_is_tried_once(void **state)
{
    for (int strategy = STRATEGY_EXHAUSTIVE; strategy < STRATEGIES; strategy++) {
        StringList trials =
            run_search(*state, search_new(*state, (Strategy)strategy, 1), 2 * POINTS, &(int){0});
        GHashTable *seen = arena_string_table(*state);
        for (int i = 0; i < trials.count; i++)
            g_hash_table_add(seen, (void *)trials.items[i]);
        assert_int_equal(g_hash_table_size(seen), POINTS);
        assert_in_range(trials.count, POINTS, POINTS);
    }
}

static void defaults_suggestions_and_plans_come_first(void **state)
{
    Search *search = search_new(*state, STRATEGY_SURROGATE, 1);
    Setting earlier[] = {{"nest.plan", "2"}, {"nest.other", "1"}};
    search_suggest(search, &(Settings){.items = earlier, .count = 2});
    StringList trials = run_search(*state, search, 4, &(int){0});
    assert_string_equal(trials.items[0], "0");
    assert_string_equal(trials.items[1], "21");
    assert_string_equal(trials.items[2], "1000");
    assert_string_equal(trials.items[3], "20");
    assert_false(search_is_opening(search));
}

static int trials_needed(Arena *arena, Strategy strategy)
{
    int total = 0;
    for (unsigned seed = 1; seed <= 3; seed++) {
        int found = POINTS;
        run_search(arena, search_new(arena, strategy, seed), POINTS - 1, &found);
        total += found;
    }
    return total;
}

static void guided_strategies_beat_random(void **state)
{
    int random = trials_needed(*state, STRATEGY_RANDOM);
    assert_in_range(trials_needed(*state, STRATEGY_SURROGATE), 1, random / 2);
    assert_in_range(trials_needed(*state, STRATEGY_PATTERN), 1, random / 2);
    assert_in_range(trials_needed(*state, STRATEGY_ANNEALING), 1, random);
}

static void the_seed_decides(void **state)
{
    const char *last[3];
    for (unsigned i = 0; i < 3; i++)
        last[i] =
            run_search(*state, search_new(*state, STRATEGY_RANDOM, i / 2), 20, &(int){0}).items[19];
    assert_string_equal(last[0], last[1]);
    assert_string_not_equal(last[0], last[2]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {ARENA_TEST(every_point_is_tried_once),
                                       ARENA_TEST(defaults_suggestions_and_plans_come_first),
                                       ARENA_TEST(guided_strategies_beat_random),
                                       ARENA_TEST(the_seed_decides)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
