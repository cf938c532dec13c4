/* Texts that are lists of words. */
#include "base/wordlist.h"
#include "support/unit_support.h"

static void a_list_has_whole_words_only(void **state)
{
    (void)state;
    assert_true(wordlist_has("-M -MM", "-MM"));
    assert_false(wordlist_has("-MM -MD", "-M"));
    assert_false(wordlist_has("-M -MM", "-M -MM"));
    assert_false(wordlist_has("-M -MM", ""));
}

static void quotes_keep_a_word_together(void **state)
{
    StringList words;
    assert_true(wordlist_split(*state, "'a b' $c", &words));
    assert_int_equal(words.count, 2);
    assert_string_equal(words.items[0], "a b");
    assert_string_equal(words.items[1], "$c");
}

static void a_blank_text_has_no_words(void **state)
{
    StringList words;
    assert_true(wordlist_split(*state, " \t\n", &words));
    assert_int_equal(words.count, 0);
    assert_true(wordlist_split(*state, NULL, &words));
    assert_int_equal(words.count, 0);
}

static void an_open_quote_is_an_error(void **state)
{
    StringList words;
    assert_false(wordlist_split(*state, "a 'b", &words));
    assert_int_equal(words.count, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(a_list_has_whole_words_only),
        ARENA_TEST(quotes_keep_a_word_together),
        ARENA_TEST(a_blank_text_has_no_words),
        ARENA_TEST(an_open_quote_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
