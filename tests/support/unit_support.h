/* What every unit test starts from: cmocka, an arena, and checks on text. */
#ifndef WHET_TESTS_UNIT_SUPPORT_H
#define WHET_TESTS_UNIT_SUPPORT_H

#include "base/arena.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* A test whose *state is an Arena of its own. */
#define ARENA_TEST(test) cmocka_unit_test_setup_teardown(test, test_arena_open, test_arena_close)

int test_arena_open(void **state);
int test_arena_close(void **state);

void assert_contains(const char *text, const char *part);
void assert_lacks(const char *text, const char *part);

#endif
