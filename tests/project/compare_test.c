/* Comparing outputs: what is masked, and above all what is not. */
#include "support/unit_support.h"

#include "project/binary.h"
#include "project/compare.h"

#include <math.h>
#include <string.h>

static Outcome printing(const char *text)
{
    return (Outcome){.process = {.output = text, .output_size = strlen(text), .errors = ""}};
}

static Reference *learnt(Arena *arena, Tolerance tolerance, const char *first, const char *second)
{
    Reference *reference = reference_new(arena, tolerance);
    Outcome runs[] = {printing(first), printing(second)};
    reference_learn(reference, &runs[0]);
    reference_learn(reference, &runs[1]);
    return reference;
}

static const char *difference(Arena *arena, const Reference *reference, const char *text)
{
    Outcome outcome = printing(text);
    return reference_compare(arena, reference, &outcome).difference;
}

static const char *assumptions(Arena *arena, const Reference *reference)
{
    StringList checks = {0}, list = {0};
    reference_describe(arena, reference, &checks, &list);
    VECTOR_PUSH(arena, &list, NULL);
    return arena_defer(arena, g_strjoinv("\n", (char **)list.items), g_free);
}

static void masks_a_timer_but_not_its_line(void **state)
{
    Reference *reference =
        learnt(*state, (Tolerance){0}, "sum=1.25 in  9.5s\n", "sum=1.25 in 10.1s\n");
    assert_null(difference(*state, reference, "sum=1.25 in 1.0e-03s\n"));
    assert_contains(difference(*state, reference, "sum=1.26 in 9.5s\n"), "stdout, line 1");
    assert_non_null(difference(*state, reference, "sum=-1.25 in 9.5s\n"));
    assert_non_null(difference(*state, reference, "sum=nan in 9.5s\n"));
    assert_non_null(difference(*state, reference, "sum=1.25 in 9.5s\nFAILED\n"));
    assert_non_null(difference(*state, reference, ""));
    assert_contains(assumptions(*state, reference), "`sum=1.25 in #s`");
    assert_true(reference_is_informative(reference));
}

static void says_when_only_a_time_is_printed(void **state)
{
    Reference *reference = learnt(*state, (Tolerance){0}, "0.51\n", "0.52\n");
    assert_false(reference_is_informative(reference));
    assert_contains(assumptions(*state, reference), "says nothing");
}

static void applies_both_tolerances(void **state)
{
    const char *text = "0.1000000D+04 2e-16\n";
    Reference *relative = learnt(*state, (Tolerance){0, 1e-5}, text, text);
    Reference *both = learnt(*state, (Tolerance){1e-15, 1e-5}, text, text);
    assert_null(difference(*state, relative, "0.1000001D+04 2e-16\n"));
    assert_non_null(difference(*state, relative, "0.1000001D+04 4e-16\n"));
    assert_null(difference(*state, both, "0.1000001D+04 -4e-16\n"));
    assert_non_null(difference(*state, both, "0.1000100D+04 2e-16\n"));
    assert_non_null(difference(*state, both, "Infinity 2e-16\n"));
}

static void still_checks_a_sum_whose_last_digit_varies(void **state)
{
    Reference *reference = learnt(*state, (Tolerance){0}, "1.0000000000001\n", "1.0000000000002\n");
    assert_null(difference(*state, reference, "1.0000000000007\n"));
    assert_non_null(difference(*state, reference, "1.001\n"));
}

static void follows_lines_that_change_places(void **state)
{
    Reference *reference =
        learnt(*state, (Tolerance){0}, "rank 0: 5\nrank 1: 7\n", "rank 1: 7\nrank 0: 5\n");
    assert_null(difference(*state, reference, "rank 1: 7\nrank 0: 5\n"));
    assert_non_null(difference(*state, reference, "rank 1: 7\nrank 0: 6\n"));
}

static void pairs_the_timed_lines_of_ranks(void **state)
{
    const char *first = "0.31 s for sum 5\n0.32 s for sum 7\n";
    const char *seconds[] = {"0.35 s for sum 5\n0.33 s for sum 7\n",
                             "0.33 s for sum 7\n0.35 s for sum 5\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(seconds); i++) {
        Reference *reference = reference_new(*state, (Tolerance){0});
        Outcome runs[] = {printing(first), printing(seconds[i])};
        reference_expect_ranks(reference);
        reference_learn(reference, &runs[0]);
        reference_learn(reference, &runs[1]);
        assert_null(difference(*state, reference, "0.1 s for sum 7\n0.2 s for sum 5\n"));
        assert_non_null(difference(*state, reference, "0.1 s for sum 7\n0.2 s for sum 7\n"));
        assert_non_null(difference(*state, reference, "0.1 s for sum 7\n0.2 s for sum 6\n"));
    }
}

static void holds_one_process_to_its_order(void **state)
{
    Reference *reference =
        learnt(*state, (Tolerance){0}, "5 in 3 s\n7 in 3 s\n", "5 in 4 s\n7 in 4 s\n");
    assert_non_null(difference(*state, reference, "7 in 3 s\n5 in 3 s\n"));
}

static void compares_around_a_varying_number_of_lines(void **state)
{
    Reference *reference = learnt(*state, (Tolerance){0}, "n 4\ntry 1\nsum 3 in 2 s\n",
                                  "n 4\ntry 1\ntry 2\nsum 3 in 1 s\n");
    assert_null(difference(*state, reference, "n 4\ntry 1\ntry 2\ntry 3\nsum 3 in 7 s\n"));
    assert_non_null(difference(*state, reference, "n 4\ntry 1\ntry 2\ntry 3\nsum 4 in 1 s\n"));
    assert_non_null(difference(*state, reference, "n 5\ntry 1\nsum 3 in 1 s\n"));
}

static void finds_a_file_whose_name_holds_the_time(void **state)
{
    Outcome first = printing(""), same = printing(""), other = printing(""), none = printing("");
    VECTOR_PUSH(*state, &first.files, (FileText){"run_09-59.bin", "a\0b", 3});
    VECTOR_PUSH(*state, &same.files, (FileText){"run_10-00.bin", "a\0b", 3});
    VECTOR_PUSH(*state, &other.files, (FileText){"run_10-00.bin", "a\0c", 3});
    Reference *reference = reference_new(*state, (Tolerance){0});
    reference_learn(reference, &first);
    assert_null(reference_compare(*state, reference, &same).difference);
    assert_contains(reference_compare(*state, reference, &other).difference, "differs");
    assert_contains(reference_compare(*state, reference, &none).difference, "not written");
}

static Outcome writing(Arena *arena, const char *bytes, size_t size)
{
    Outcome outcome = printing("step 100 done\n");
    VECTOR_PUSH(arena, &outcome.files, binary_keep(arena, "out.nc", bytes, size));
    return outcome;
}

static void learn_file(Arena *arena, Reference *reference, const char *bytes, size_t size)
{
    Outcome outcome = writing(arena, bytes, size);
    reference_learn(reference, &outcome);
}

static const char *file_difference(Arena *arena, const Reference *reference, const char *bytes,
                                   size_t size)
{
    Outcome outcome = writing(arena, bytes, size);
    return reference_compare(arena, reference, &outcome).difference;
}

static const char *claim(Arena *arena, const Reference *reference)
{
    StringList checks = {0};
    reference_describe(arena, reference, &checks, &(StringList){0});
    assert_int_equal(checks.count, 1);
    return checks.items[0];
}

static void masks_all_of_a_stamp_of_which_one_byte_varied(void **state)
{
    char bytes[100] = "";
    Reference *reference = reference_new(*state, (Tolerance){0});
    learn_file(*state, reference, bytes, sizeof bytes);
    bytes[20] = 1;
    learn_file(*state, reference, bytes, sizeof bytes);
    memset(bytes + 20, 7, 8);
    assert_null(file_difference(*state, reference, bytes, sizeof bytes));
    assert_contains(file_difference(*state, reference, bytes, 99), "has 99 bytes");
    bytes[28] = 1;
    assert_contains(file_difference(*state, reference, bytes, sizeof bytes), "at offset 28");
    assert_contains(claim(*state, reference), "results match");
    assert_contains(claim(*state, reference), "85 of 100 binary bytes");
}

static void compares_a_large_file_around_its_stamps(void **state)
{
    enum { SIZE = 65 << 20, MIDDLE = 30 << 20 };
    char *bytes = arena_defer(*state, g_malloc0(SIZE), g_free);
    Reference *reference = reference_new(*state, (Tolerance){0});
    learn_file(*state, reference, bytes, SIZE);
    bytes[0] = bytes[MIDDLE] = bytes[SIZE - 1] = 1;
    learn_file(*state, reference, bytes, SIZE);
    assert_contains(assumptions(*state, reference), "of 68157440 bytes");
    bytes[1] = bytes[MIDDLE + 1] = bytes[SIZE - 2] = 2;
    assert_null(file_difference(*state, reference, bytes, SIZE));
    bytes[MIDDLE + 4096] = 1;
    assert_contains(file_difference(*state, reference, bytes, SIZE), "block at offset 31461376");
}

static void claims_no_match_without_the_result_file(void **state)
{
    Reference *reference = reference_new(*state, (Tolerance){0});
    learn_file(*state, reference, "abcdefgh", 9);
    learn_file(*state, reference, "ABCDEFGH", 9);
    assert_contains(claim(*state, reference), "only a part of the output");
    assert_contains(assumptions(*state, reference), "out.nc is not compared");
}

static void claims_no_match_when_most_numbers_vary(void **state)
{
    Reference *reference = learnt(*state, (Tolerance){0}, "n 3: 4 5 6\n", "n 3: 7 8 9\n");
    assert_contains(claim(*state, reference), "only a part of the output");
    assert_contains(claim(*state, reference), "1 of 4 numbers");
}

static void measures_how_far_numbers_moved(void **state)
{
    Reference *reference = learnt(*state, (Tolerance){0}, "0 2 100 in 1 s", "0 2 100 in 2 s");
    Outcome outcome = printing("0.25 3 104 in 900 s");
    Comparison comparison =
        reference_compare_within(*state, reference, &outcome, (Tolerance){INFINITY, 0});
    assert_null(comparison.difference);
    assert_true(comparison.moved.absolute == 4 && comparison.moved.relative == 0.5);
}

static void compares_status_and_errors(void **state)
{
    Reference *reference = learnt(*state, (Tolerance){0}, "1\n", "1\n");
    Outcome failing = printing("1\n"), complaining = printing("1\n");
    failing.process.status = 1;
    complaining.process.errors = "oops\n";
    complaining.process.errors_size = 5;
    assert_contains(reference_compare(*state, reference, &failing).difference, "status 1");
    assert_contains(reference_compare(*state, reference, &complaining).difference, "stderr");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(masks_a_timer_but_not_its_line),
        ARENA_TEST(says_when_only_a_time_is_printed),
        ARENA_TEST(applies_both_tolerances),
        ARENA_TEST(still_checks_a_sum_whose_last_digit_varies),
        ARENA_TEST(follows_lines_that_change_places),
        ARENA_TEST(pairs_the_timed_lines_of_ranks),
        ARENA_TEST(holds_one_process_to_its_order),
        ARENA_TEST(compares_around_a_varying_number_of_lines),
        ARENA_TEST(finds_a_file_whose_name_holds_the_time),
        ARENA_TEST(masks_all_of_a_stamp_of_which_one_byte_varied),
        ARENA_TEST(compares_a_large_file_around_its_stamps),
        ARENA_TEST(claims_no_match_without_the_result_file),
        ARENA_TEST(claims_no_match_when_most_numbers_vary),
        ARENA_TEST(measures_how_far_numbers_moved),
        ARENA_TEST(compares_status_and_errors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
