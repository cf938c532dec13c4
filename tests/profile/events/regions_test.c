/* Segmentation, kinds, alignment and the bound on size, on made-up recordings. */
#include "profile/events/regions.h"
#include "support/unit_support.h"

enum { LOADS = SERIES_PAGE_FAULTS + 1 };

static Recording *new_recording(Arena *arena, const char *third_event)
{
    Recording *recording = recording_new(arena, 0.5);
    const char *names[] = {"instructions", "page-faults", third_event};
    for (int i = 0; i < 3 && names[i]; i++)
        VECTOR_PUSH(arena, &recording->events, (EventTotal){.name = names[i], .run = 1});
    return recording;
}

/* Ten samples a millisecond, of which one in five falls in code of any kind. */
static void add_phase(Recording *recording, int ms, Series series, double faults, double loads)
{
    g_autoptr(GRand) dice = g_rand_new_with_seed(1);
    double start = recording->duration_ms;
    for (int i = 0; i < 10 * ms; i++) {
        double amounts[MOST_SERIES] = {[SERIES_SAMPLED] = 0.1,
                                       [SERIES_CPU] = 0.1,
                                       [SERIES_CLOCK] = 1e5,
                                       [SERIES_PAGE_FAULTS] = faults / 10,
                                       [LOADS] = loads / 10};
        bool is_noise = g_rand_int_range(dice, 0, 5) == 0;
        amounts[is_noise ? g_rand_int_range(dice, SERIES_COPY, SERIES_VECTOR + 1) : (int)series] =
            0.1;
        recording_add(recording, start + (i / 10.0), start + ((i + 1) / 10.0), amounts, 0);
    }
}

static const char *describe(Arena *arena, const Recording *recording, Kinds *kinds)
{
    EventProfile profile = {.recording = recording};
    assert_null(regions_find(arena, &profile, kinds, 2));
    GString *text = arena_string(arena);
    for (int i = 0; i < profile.regions.count; i++)
        g_string_append_printf(text, "%s to %.0f0, ", profile.regions.items[i].kind,
                               profile.regions.items[i].end_ms / 10);
    return text->str;
}

static void finds_phases_in_noise(void **state)
{
    Recording *recording = new_recording(*state, NULL);
    add_phase(recording, 20, SERIES_COPY, 0, 0);
    add_phase(recording, 20, SERIES_STORE, 400, 0);
    add_phase(recording, 20, SERIES_STORE, 0, 0);
    add_phase(recording, 300, SERIES_SCALAR, 0, 0);
    recording_extend(recording, 400); /* preempted */
    add_phase(recording, 1, SERIES_COPY, 0, 0);
    add_phase(recording, 19, SERIES_SCALAR, 0, 0);
    add_phase(recording, 20, SERIES_VECTOR, 0, 0);
    assert_string_equal(describe(*state, recording, NULL),
                        "copy to 20, allocate to 40, store to 60, scalar to 420, vector to 440, ");
}

static void cuts_where_only_a_counter_changes(void **state)
{
    Recording *recording = new_recording(*state, "MEM:LOADS");
    add_phase(recording, 30, SERIES_SCALAR, 0, 1e4);
    add_phase(recording, 30, SERIES_SCALAR, 0, 4e5);
    add_phase(recording, 30, SERIES_SCALAR, 0, 1e4);
    Kinds *kinds = kinds_new(*state);
    assert_null(kinds_define(kinds, "hungry = MEM_LOADS / instructions > 0.3"));
    assert_string_equal(describe(*state, recording, kinds),
                        "scalar to 30, hungry to 60, scalar to 90, ");
}

static void aligns_a_run_that_was_held_up(void **state)
{
    Recording *first = new_recording(*state, NULL);
    add_phase(first, 20, SERIES_SCALAR, 0, 0);
    add_phase(first, 20, SERIES_COPY, 50, 0);
    Recording *second = new_recording(*state, "loads");
    add_phase(second, 20, SERIES_SCALAR, 0, 0);
    recording_extend(second, 100);
    add_phase(second, 20, SERIES_COPY, 50, 1000);
    recording_align(first, second);
    assert_int_equal(first->events.items[2].run, 2);
    assert_float_equal(recording_stretch(first, 0, 40).sums[LOADS], 0, 1);
    assert_float_equal(recording_stretch(first, 40, 80).sums[LOADS], 20000, 1);

    EventProfile profile = {.recording = first};
    assert_null(regions_correlate(*state, &profile, "loads", "page-faults"));
    assert_float_equal(profile.correlations.items[0].coefficient, 1, 1e-3);
}

static void keeps_an_hour_within_its_bins(void **state)
{
    Recording *recording = new_recording(*state, NULL);
    double amounts[MOST_SERIES] = {[SERIES_SAMPLED] = 1000, [SERIES_PAGE_FAULTS] = 5};
    uint32_t symbol = recording_symbol(recording, "solve");
    for (int second = 0; second < 3600; second++)
        recording_add(recording, 1e3 * second, 1e3 * (second + 1), amounts, symbol);
    int count = recording_bin_count(recording);
    assert_in_range(count, MOST_BINS / 2, MOST_BINS);
    assert_float_equal(recording_stretch(recording, 0, count).sums[SERIES_PAGE_FAULTS], 18000, 0.1);
    assert_int_equal(recording_bin(recording, 0)->top[0].symbol, symbol);
    assert_float_equal(recording_bin(recording, 0)->top[0].ms, recording->bin_ms, 0.01);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(finds_phases_in_noise),
        ARENA_TEST(cuts_where_only_a_counter_changes),
        ARENA_TEST(aligns_a_run_that_was_held_up),
        ARENA_TEST(keeps_an_hour_within_its_bins),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
