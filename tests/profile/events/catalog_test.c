/* The portable aliases, on processors that libpfm4 is told to assume. */
#include "profile/events/native.h"
#include "support/unit_support.h"

#include <sys/wait.h>
#include <unistd.h>

/* Returns how many aliases have another event code than the expected one. */
static int count_wrong(Arena *arena, const char *processor, const unsigned codes[5])
{
    static const char *const aliases[] = {"loads", "stores", "scalar-fp", "vector-fp",
                                          "code-misses"};
    g_setenv("LIBPFM_FORCE_PMU", processor, TRUE);
    int wrong = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(aliases); i++) {
        Event event;
        wrong += catalog_find(arena, aliases[i], &event) || (event.attr.config & 0xff) != codes[i];
    }
    return wrong;
}

/* libpfm4 never forgets a processor, so each gets a process. */
static void assert_codes(Arena *arena, const char *processor, const unsigned codes[5])
{
    if (fork() == 0)
        _exit(count_wrong(arena, processor, codes));
    int status = -1;
    wait(&status);
    assert_int_equal(status, 0);
}

static void aliases_reach_each_makers_events(void **state)
{
    if (native_why_missing())
        skip();
#if defined(__x86_64__)
    assert_codes(*state, "skl", (unsigned[]){0xd0, 0xd0, 0xc7, 0xc7, 0x24});
    assert_codes(*state, "icx", (unsigned[]){0xd0, 0xd0, 0xc7, 0xc7, 0x24});
    assert_codes(*state, "amd64_fam19h_zen4", (unsigned[]){0x29, 0x29, 0x0a, 0x0a, 0x83});
#else
    (void)state;
    skip();
#endif
}

int main(void)
{
    const struct CMUnitTest tests[] = {ARENA_TEST(aliases_reach_each_makers_events)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
