/* Child processes: their results, their limits, and that none is left behind. */
#include "support/unit_support.h"

#include "base/files.h"
#include "base/process.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static Command shell(Arena *arena, const char *script)
{
    return process_command(arena, "sh", "-c", script, NULL);
}

static bool is_alive(const char *number)
{
    long process = strtol(number, NULL, 10);
    assert_true(process > 1);
    return kill((pid_t)process, 0) == 0;
}

static void gives_streams_status_and_surroundings(void **state)
{
    Command command = shell(*state, "printf 'a\\0b'; echo \"$COLOUR $(pwd)\" >&2; exit 3");
    command.directory = "/";
    VECTOR_PUSH(*state, &command.environment, "COLOUR=a=b");
    ProcessResult result = process_run(*state, &command);
    assert_int_equal(result.end, PROCESS_EXITED);
    assert_int_equal(result.status, 3);
    assert_int_equal(result.output_size, 3);
    assert_string_equal(result.errors, "a=b /\n");
    assert_contains(process_describe_failure(*state, &command, &result), "status 3");
}

static void tells_a_crash_from_a_missing_program(void **state)
{
    Command crash = shell(*state, "kill -SEGV $$");
    Command missing = process_command(*state, "whet-has-no-such-program", NULL);
    ProcessResult result = process_run(*state, &crash);
    assert_int_equal(result.end, PROCESS_KILLED);
    assert_int_equal(result.status, SIGSEGV);
    result = process_run(*state, &missing);
    assert_int_equal(result.end, PROCESS_NOT_STARTED);
    assert_contains(result.errors, "whet-has-no-such-program");
}

static void ends_descendants_that_left_the_group(void **state)
{
    Command command = shell(*state, "setsid sleep 300 & echo $!; sleep 0.1");
    ProcessResult result = process_run(*state, &command);
    assert_true(process_succeeded(&result));
    assert_false(is_alive(result.output));
}

static void stops_a_child_that_ignores_signals(void **state)
{
    Command command = shell(*state, "trap '' TERM; sleep 300");
    command.timeout = 0.2;
    assert_int_equal(process_run(*state, &command).end, PROCESS_TIMED_OUT);
}

static void keeps_both_ends_of_a_flood(void **state)
{
    const char *script = "head -c 67200000 /dev/zero; echo %d; head -c 2000000 /dev/zero; echo end";
    g_auto(GStrv) parts = g_strsplit(script, "%d", 2);
    Command one = shell(*state, arena_printf(*state, "%s1%s", parts[0], parts[1]));
    Command two = shell(*state, arena_printf(*state, "%s2%s", parts[0], parts[1]));
    ProcessResult a = process_run(*state, &one), b = process_run(*state, &two);
    assert_in_range(a.output_size, PROCESS_KEPT_START, PROCESS_KEPT_START + PROCESS_KEPT_END + 100);
    assert_string_equal(a.output + a.output_size - 4, "end\n");
    assert_true(memcmp(a.output, b.output, a.output_size) != 0);
}

static void an_interrupt_ends_the_child_and_starts_no_other(void **state)
{
    process_catch_interrupts();
    Command command = shell(*state, arena_printf(*state, "kill -INT %d; sleep 300", getpid()));
    Command next = process_command(*state, "true", NULL);
    assert_int_equal(process_run(*state, &command).end, PROCESS_INTERRUPTED);
    assert_int_equal(process_run(*state, &next).end, PROCESS_INTERRUPTED);
    next.ignores_interrupt = true;
    assert_int_equal(process_run(*state, &next).end, PROCESS_EXITED);
    process_clear_interrupt();
}

static void no_child_outlives_a_killed_parent(void **state)
{
    const char *problem, *file = path_join(*state, folder_temporary(*state, &problem), "number");
    pid_t parent = fork();
    if (parent == 0) {
        Command command =
            shell(*state, arena_printf(*state, "echo $$; kill -KILL %d; exec sleep 300", getpid()));
        command.output_file = file;
        process_run(*state, &command);
        _exit(1);
    }
    waitpid(parent, NULL, 0);
    const char *number = file_read(*state, file, NULL);
    for (int i = 0; i < 3000 && is_alive(number); i++)
        g_usleep(10000);
    assert_false(is_alive(number));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(gives_streams_status_and_surroundings),
        ARENA_TEST(tells_a_crash_from_a_missing_program),
        ARENA_TEST(ends_descendants_that_left_the_group),
        ARENA_TEST(stops_a_child_that_ignores_signals),
        ARENA_TEST(keeps_both_ends_of_a_flood),
        ARENA_TEST(an_interrupt_ends_the_child_and_starts_no_other),
        ARENA_TEST(no_child_outlives_a_killed_parent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
