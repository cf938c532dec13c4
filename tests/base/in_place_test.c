/* Changing several files in place: all of them, or none. */
#include "support/unit_support.h"

#include "base/files.h"
#include "base/in_place.h"

#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

enum { FILES = 3, SIZE_LIMIT = 16 };

/* The first file shrinks, the second grows, and the last grows past SIZE_LIMIT. */
static const char *make_files(Arena *arena, FileEdit *edits)
{
    const char *problem = NULL;
    const char *folder = path_join(arena, folder_temporary(arena, &problem), "files");
    edits[0] = (FileEdit){path_join(arena, folder, "a"), "first", "1"};
    edits[1] = (FileEdit){path_join(arena, folder, "b"), "second", "the second"};
    edits[2] =
        (FileEdit){path_join(arena, folder, "c"), "third", "the third, and a good deal more"};
    for (int i = 0; i < FILES; i++)
        assert_null(file_write(arena, edits[i].path, edits[i].before, -1));
    return folder;
}

static void assert_files(Arena *arena, const char *folder, const FileEdit *edits, bool are_changed)
{
    for (int i = 0; i < FILES; i++)
        assert_string_equal(file_read(arena, edits[i].path, NULL),
                            are_changed ? edits[i].after : edits[i].before);
    assert_int_equal(folder_list(arena, folder).count, FILES);
}

static void changes_all(void **state)
{
    FileEdit edits[FILES];
    const char *folder = make_files(*state, edits);
    assert_null(in_place_edit(*state, edits, FILES));
    assert_files(*state, folder, edits, true);
}

static void goes_back_when_the_last_does_not_fit(void **state)
{
    FileEdit edits[FILES];
    const char *folder = make_files(*state, edits);
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){SIZE_LIMIT, usual.rlim_max});
    const char *problem = in_place_edit(*state, edits, FILES);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_contains(problem, "files/c: File too large");
    assert_files(*state, folder, edits, false);
}

static void changes_none_if_one_was_edited(void **state)
{
    FileEdit edits[FILES];
    const char *folder = make_files(*state, edits);
    edits[2].before = "older";
    assert_contains(in_place_edit(*state, edits, FILES), "files/c was edited");
    edits[2].before = "third";
    assert_files(*state, folder, edits, false);
}

static void refuses_two_changes_to_one_file(void **state)
{
    FileEdit edits[FILES];
    const char *folder = make_files(*state, edits);
    assert_int_equal(unlink(edits[1].path), 0);
    assert_int_equal(link(edits[0].path, edits[1].path), 0);
    edits[1].before = edits[0].before;
    assert_contains(in_place_edit(*state, edits, FILES), "are one file");
    assert_files(*state, folder, edits, false);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(changes_all),
        ARENA_TEST(goes_back_when_the_last_does_not_fit),
        ARENA_TEST(changes_none_if_one_was_edited),
        ARENA_TEST(refuses_two_changes_to_one_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
