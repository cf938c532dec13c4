#include "support/unit_support.h"

#include <string.h>

int test_arena_open(void **state)
{
    *state = arena_new();
    return 0;
}

int test_arena_close(void **state)
{
    arena_free(*state);
    return 0;
}

void assert_contains(const char *text, const char *part)
{
    if (!text || !strstr(text, part))
        fail_msg("\"%s\" is not in:\n%s", part, text ? text : "(null)");
}

void assert_lacks(const char *text, const char *part)
{
    if (!text || strstr(text, part))
        fail_msg("\"%s\" should not be in:\n%s", part, text ? text : "(null)");
}
