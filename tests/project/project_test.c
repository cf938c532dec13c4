/* Building and running versions of a program, in a folder whose name has a space and an accent. */
#include "support/unit_support.h"

#include "base/files.h"
#include "project/compare.h"

#include <stdlib.h>
#include <unistd.h>

static void leave_folder(void *unused)
{
    (void)unused;
    assert_int_equal(chdir("/"), 0);
}

static void enter_folder(Arena *arena)
{
    const char *problem, *folder = path_join(arena, folder_temporary(arena, &problem), "mé too");
    assert_null(folder_make(arena, folder));
    assert_int_equal(chdir(folder), 0);
    arena_defer(arena, NULL, leave_folder);
}

static void put(Arena *arena, const char *path, const char *text)
{
    assert_null(file_write(arena, path, text, -1));
}

static const char *shell(Arena *arena, const char *script)
{
    Command command = process_command(arena, "sh", "-c", script, NULL);
    ProcessResult result = process_run(arena, &command);
    if (!process_succeeded(&result))
        fail_msg("%s", process_describe_failure(arena, &command, &result));
    return result.output;
}

static const char *snapshot(Arena *arena)
{
    return shell(arena, "find . -printf '%p %s %T@\\n' | sort");
}

static Project *open_project(Arena *arena, const ProjectSpec *spec)
{
    Project *project = project_open(arena, spec, &(Diag){.stream = stderr});
    assert_non_null(project);
    return project;
}

static const Build *build_with(Arena *arena, Project *project, const char *path, const char *text)
{
    Version version = {0};
    assert_non_null(project_find_file(project, path, NULL));
    VECTOR_PUSH(arena, &version.files, (FileText){.path = path, .text = text});
    const Build *build = project_build(arena, project, &version);
    if (build->error)
        fail_msg("%s", build->error);
    return build;
}

static const char *output_of(Arena *arena, Project *project, const Build *build)
{
    return project_run(arena, project, build, NULL, 0).process.output;
}

static void put_program(Arena *arena)
{
    put(arena, "inc/k.h", "#define K 1\n");
    put(arena, "src/near.h", "#define NEAR 10\n");
    put(arena, "src/f.c",
        "#include \"near.h\"\nint f(void) { return NEAR; }\n"
        "const char *name = __FILE__;\n");
    put(arena, "src/main.c",
        "#include <stdio.h>\n#include \"k.h\"\nint f(void); extern const char *name;\n"
        "int main(void) { printf(\"%d %s\", f() + K, name); }\n");
}

static void check_versions(Arena *arena, const ProjectSpec *spec, const char *name)
{
    const char *before = snapshot(arena);
    Project *project = open_project(arena, spec);
    const Build *source = build_with(arena, project, "src/f.c",
                                     "#include \"near.h\"\nint f(void) { return 2 * NEAR; }\n"
                                     "const char *name = __FILE__;\n");
    const Build *header = build_with(arena, project, "inc/k.h", "#define K 5\n");
    const char *original = output_of(arena, project, project_original(project));
    assert_memory_equal(original, "11 ", 3);
    assert_true(g_str_has_suffix(original, name));
    assert_string_equal(output_of(arena, project, source),
                        arena_printf(arena, "21%s", original + 2));
    assert_string_equal(output_of(arena, project, header),
                        arena_printf(arena, "15%s", original + 2));
    assert_string_equal(output_of(arena, project, project_original(project)), original);
    assert_int_equal(project_files(project)->count, 3);
    assert_string_equal(snapshot(arena), before);
}

static void files_keep_their_names_and_neighbours(void **state)
{
    enter_folder(*state);
    put_program(*state);
    ProjectSpec spec = {.files = process_command(*state, "src/main.c", "src/f.c", NULL).arguments};
    VECTOR_PUSH(*state, &spec.flags, arena_printf(*state, "-I%s", path_real(*state, "inc")));
    check_versions(*state, &spec, " src/f.c");
}

static void recursive_make_is_intercepted_though_up_to_date(void **state)
{
    enter_folder(*state);
    put_program(*state);
    put(*state, "Makefile", "all:\n\t$(MAKE) -C src\n");
    put(*state, "src/Makefile",
        "app: main.o f.o\n\tgcc -s -o $@ $^\n%.o: %.c\n\t/usr/bin/gcc -O -I../inc -c $<\n");
    shell(*state, "make");
    check_versions(*state, &(ProjectSpec){.build = "make", .run = "src/app"}, " f.c");
}

static void put_cmake_lists(Arena *arena)
{
    put(arena, "CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.20)\nproject(p C)\nadd_library(f SHARED src/f.c)\n"
        "add_executable(app src/main.c)\ntarget_link_libraries(app f)\ninclude_directories(inc)\n");
}

static void a_configured_cmake_folder_is_used(void **state)
{
    enter_folder(*state);
    put_program(*state);
    put_cmake_lists(*state);
    /* CMake records the path that the shell came by. */
    shell(*state, "ln -s \"$PWD\" ../link && cd ../link && cmake -B out -G Ninja && ninja -C out");
    check_versions(*state, &(ProjectSpec){.build = "ninja -C out", .run = "out/app"}, "/src/f.c");
}

static void a_cmake_folder_for_make_is_used_despite_its_space(void **state)
{
    enter_folder(*state);
    put_program(*state);
    put_cmake_lists(*state);
    shell(*state, "cmake -B out");
    check_versions(*state, &(ProjectSpec){.build = "make -C out", .run = "out/app"}, "/src/f.c");
}

static void a_build_that_cannot_be_repeated_starts_from_scratch(void **state)
{
    enter_folder(*state);
    put_program(*state);
    check_versions(
        *state,
        &(ProjectSpec){.build = "mkdir bin && cc -Iinc src/*.c -o bin/app", .run = "bin/app"},
        " src/f.c");
}

static void an_unknown_compiler_is_learnt_from_the_database(void **state)
{
    enter_folder(*state);
    put_program(*state);
    put(*state, "compile_commands.json",
        arena_printf(*state,
                     "[{\"directory\": \"%s\", \"command\": \"./tool -Iinc -c src/f.c -o f.o\"},"
                     " {\"directory\": \"%s/src\", \"arguments\": [\"cc\", \"-c\", \"main.c\"]}]",
                     path_real(*state, "."), path_real(*state, ".")));
    const char *build = "cp \"$(command -v gcc)\" tool && "
                        "./tool -B \"$(dirname \"$(gcc -print-prog-name=cc1)\")\" -Iinc src/*.c";
    Project *project = open_project(*state, &(ProjectSpec){.build = build, .run = "./a.out"});
    const ProjectFiles *files = project_files(project);
    assert_int_equal(files->count, 2);
    assert_string_equal(files->items[0].path, "src/f.c");
    assert_string_equal(path_name(files->items[0].options.compiler), "tool");
    assert_int_equal(files->items[0].options.flags.count, 1);
    assert_string_equal(files->items[1].path, "src/main.c");
}

static void fortran_modules_compile_in_any_order_beside_c(void **state)
{
    enter_folder(*state);
    put(*state, "m.f90", "module m\ninteger, parameter :: k = 4\nend module\n");
    put(*state, "p.f90", "use m\ncall show(k)\nend\n");
    put(*state, "s.c", "#include <stdio.h>\nvoid show_(int *k) { printf(\"%d\", *k); }\n");
    const char *before = snapshot(*state);
    Project *project = open_project(
        *state,
        &(ProjectSpec){.files = process_command(*state, "p.f90", "s.c", "m.f90", NULL).arguments});
    const Build *build = build_with(*state, project, "p.f90", "use m\ncall show(k + 1)\nend\n");
    assert_string_equal(output_of(*state, project, build), "5");
    assert_string_equal(snapshot(*state), before);
}

static void every_run_starts_from_the_users_files(void **state)
{
    enter_folder(*state);
    put(*state, "../above", "up ");
    put(*state, "log", "old ");
    put(*state, "in", "typed ");
    put(*state, "a.c", "int main(void) { return 0; }\n");
    const char *before = snapshot(*state);
    Project *project =
        open_project(*state, &(ProjectSpec){.build = "cc a.c",
                                            .run = "cat ../above - >>log; ./a.out; echo 7",
                                            .input = "in",
                                            .check = "grep 8"});
    for (int i = 0; i < 2; i++) {
        Outcome outcome = project_run(*state, project, project_original(project), NULL, 0);
        assert_int_equal(outcome.files.count, 1);
        assert_string_equal(outcome.files.items[0].text, "old up typed ");
        assert_contains(outcome.failed_check, "grep 8");
    }
    assert_string_equal(snapshot(*state), before);
}

static const char *timed_program(Arena *arena, int result, int minutes)
{
    return arena_printf(
        arena,
        "#include <stdio.h>\n#include <time.h>\n#include <unistd.h>\n"
        "int main(void) { time_t t = time(0); usleep(200000);\n"
        "printf(\"%d in %%ld s, in %%d\", time(0) - t + %d, gmtime(&t)->tm_year); }\n",
        result, 60 * minutes);
}

static void a_timer_that_never_varies_is_found_by_a_fast_clock(void **state)
{
    enter_folder(*state);
    put(*state, "a.c", timed_program(*state, 42, 0));
    Project *project = open_project(
        *state, &(ProjectSpec){.files = process_command(*state, "a.c", NULL).arguments});
    const Build *late = build_with(*state, project, "a.c", timed_program(*state, 42, 1));
    const Build *wrong = build_with(*state, project, "a.c", timed_program(*state, 43, 0));
    Outcome outcome = project_run(*state, project, late, NULL, 0);
    assert_null(project_check(*state, project, &outcome));
    outcome = project_run(*state, project, wrong, NULL, 0);
    assert_contains(project_check(*state, project, &outcome), "`43 in");
}

static void a_stamp_of_the_build_is_found_by_rebuilding(void **state)
{
    enter_folder(*state);
    put(*state, "a.c", "#include <stdio.h>\nint main(void) { printf(\"5 of %ld\", STAMP); }\n");
    Project *project = open_project(
        *state, &(ProjectSpec){.build = "cc -DSTAMP=1$(date +%N)L a.c", .run = "./a.out"});
    const Build *build = build_with(*state, project, "a.c", file_read(*state, "a.c", NULL));
    Outcome outcome = project_run(*state, project, build, NULL, 0);
    assert_null(project_check(*state, project, &outcome));
    assert_in_range(reference_runs(project_reference(project)), 2, 3);
}

int main(void)
{
    unsetenv("MAKEFLAGS");
    const struct CMUnitTest tests[] = {
        ARENA_TEST(files_keep_their_names_and_neighbours),
        ARENA_TEST(recursive_make_is_intercepted_though_up_to_date),
        ARENA_TEST(a_configured_cmake_folder_is_used),
        ARENA_TEST(a_cmake_folder_for_make_is_used_despite_its_space),
        ARENA_TEST(a_build_that_cannot_be_repeated_starts_from_scratch),
        ARENA_TEST(an_unknown_compiler_is_learnt_from_the_database),
        ARENA_TEST(fortran_modules_compile_in_any_order_beside_c),
        ARENA_TEST(every_run_starts_from_the_users_files),
        ARENA_TEST(a_timer_that_never_varies_is_found_by_a_fast_clock),
        ARENA_TEST(a_stamp_of_the_build_is_found_by_rebuilding),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
