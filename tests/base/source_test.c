/* Positions in a file's bytes. */
#include "base/source.h"
#include "support/unit_support.h"

#include <string.h>

static const Source *source_of(Arena *arena, const char *text)
{
    return source_new(arena, "a.c", text, (int)strlen(text));
}

static void lines_and_columns_count_from_one(void **state)
{
    const Source *source = source_of(*state, "ab\n\ncd");
    assert_int_equal(source_line(source, 0), 1);
    assert_int_equal(source_line(source, 2), 1);
    assert_int_equal(source_line(source, 3), 2);
    assert_int_equal(source_line(source, 5), 3);
    assert_int_equal(source_column(source, 5), 2);
}

static void a_line_leaves_out_its_ending(void **state)
{
    const Source *source = source_of(*state, "one\r\ntwo\r\nlast");
    assert_string_equal(source_newline(source), "\r\n");
    assert_string_equal(span_text(*state, source_line_span(source, 2)), "two");
    assert_string_equal(span_text(*state, source_line_span(source, 3)), "last");
}

static void joining_nowhere_adds_nothing(void **state)
{
    const Source *source = source_of(*state, "abcdef");
    Span joined = span_join((Span){source, 4, 5}, span_join((Span){0}, (Span){source, 1, 2}));
    assert_string_equal(span_text(*state, joined), "bcde");
}

static void a_missing_file_says_why(void **state)
{
    const char *problem = NULL;
    assert_null(source_load(*state, TESTS_DIR "/no-such-file.c", &problem));
    assert_contains(problem, "No such file");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(lines_and_columns_count_from_one),
        ARENA_TEST(a_line_leaves_out_its_ending),
        ARENA_TEST(joining_nowhere_adds_nothing),
        ARENA_TEST(a_missing_file_says_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
