/* Pass lists as users write them. */
#include "support/unit_support.h"

#include "driver/arguments.h"

#include <stdlib.h>
#include <string.h>

static const Pass sample = {
    .name = "sample-pass",
    .parameters = {{"size", ARGUMENT_INTEGERS, "32", 1, 4096},
                   {"full", ARGUMENT_SWITCH, .fallback = "off"},
                   {"style", ARGUMENT_CHOICE, .choices = "plain|fancy"},
                   {"order", ARGUMENT_TEXT, .help = "text"}},
};

/* Returns what it reports. */
static const char *parse(Arena *arena, const char *text, PassCalls *calls)
{
    char *messages = NULL;
    size_t size = 0;
    Diag diag = {.stream = open_memstream(&messages, &size)};
    PassList known = {(const Pass *[]){&sample}, 1, 0};
    const Source *source = source_new(arena, "list", text, (int)strlen(text));
    bool is_read = pass_calls_parse(arena, source, &known, calls, &diag);
    fclose(diag.stream);
    assert_int_equal(is_read, size == 0);
    return arena_defer(arena, messages, free);
}

static void reads_every_form(void **state)
{
    PassCalls calls = {0};
    const char *text = "\xef\xbb\xbf# caf\xe9\r"
                       "sample-pass, sample-pass(size=8:16, full, order='j, i')\r\n"
                       "\r\n"
                       "\tsample-pass 4 style = fancy line=12 # last\r\n";
    assert_string_equal(parse(*state, text, &calls), "");
    assert_int_equal(calls.count, 3);
    assert_int_equal(calls.items[0].args.values[0].integers[0], 32);
    assert_false(calls.items[0].args.values[2].is_set);
    assert_int_equal(calls.items[1].args.values[0].count, 2);
    assert_int_equal(calls.items[1].args.values[0].integers[1], 16);
    assert_int_equal(calls.items[1].args.values[1].integers[0], 1);
    assert_string_equal(calls.items[1].args.values[3].text, "j, i");
    assert_int_equal(calls.items[2].args.values[0].integers[0], 4);
    assert_int_equal(calls.items[2].args.values[2].integers[0], 1);
    assert_int_equal(calls.items[2].filter.line, 12);
}

static void names_each_mistake(void **state)
{
    static const char *const cases[][2] = {
        {"\nSample_Pass", "list:2:1: error: there is no pass 'Sample_Pass'; did you mean 'sample-"},
        {"sample-pass(szie=3)", "no argument 'szie'; did you mean 'size'?"},
        {"sample-pass(size=0)", "from 1 to 4096"},
        {"sample-pass(size=1:2:3:4:5:6:7:8:9)", "up to 8"},
        {"sample-pass(size=99999999999999999999)", "from 1 to 4096"},
        {"sample-pass(size=)", "not ''"},
        {"sample-pass(full=maybe)", "on or off"},
        {"sample-pass(style=loud)", "one of plain, fancy"},
        {"sample-pass(size=3", "list:1:12: error: this '(' is not closed"},
        {"sample-pass(order='j)", "quote is not closed"},
        {"sample-pass sample-pass", "separated by commas"},
        {"sample-pass)", "expected an argument"},
        {"(size=3)", "expected a pass's name"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_contains(parse(*state, cases[i][0], &(PassCalls){0}), cases[i][1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {ARENA_TEST(reads_every_form),
                                       ARENA_TEST(names_each_mistake)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
