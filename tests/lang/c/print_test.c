/* What the printer makes of generated code. Each result is compiled without warnings and run. */
#include "support/unit_support.h"

#include "base/files.h"
#include "base/process.h"
#include "il/build.h"
#include "lang/c/read/read.h"

#include <string.h>

typedef struct {
    Arena *arena;
    Site body;        /* of f */
    const char *flag; /* the standard */
} Fixture;

static Fixture open_text(Arena *arena, const char *flag, const char *text)
{
    const Source *source = source_new(arena, "input.c", text, (int)strlen(text));
    Diag diag = diag_to_stderr();
    Unit *unit = language_c.read(arena, source, &(ReadOptions){.flags = {&flag, 1, 0}}, &diag);
    assert_non_null(unit);
    return (Fixture){arena, site_of_routine(unit, unit_routine(unit, "f")), flag};
}

static const Expr *parameter(const Fixture *fixture, int index)
{
    return build_variable(fixture->arena, fixture->body.routine->parameters.items[index]);
}

static const Expr *number(const Fixture *fixture, int value)
{
    return build_integer(fixture->arena, value);
}

/* Replaces the site's statement, checks that the program exits with 0, and returns its text. */
static const char *replaced(const Fixture *fixture, const Site *site, const Stmt *replacement)
{
    Arena *arena = fixture->arena;
    unit_replace(site, replacement);
    const char *text = language_print(arena, site->unit)->str;
    const char *problem = NULL, *folder = folder_temporary(arena, &problem);
    assert_non_null(folder);
    const char *source = arena_printf(arena, "%s/out.c", folder),
               *program = arena_printf(arena, "%s/out", folder);
    assert_null(file_write(arena, source, text, -1));
    Command command = process_command(arena, "cc", fixture->flag, "-pedantic", "-Wall", "-Wextra",
                                      "-Werror", "-fopenmp", "-fsanitize=address,undefined",
                                      "-fno-sanitize-recover=all", source, "-o", program, NULL);
    ProcessResult result = process_run(arena, &command);
    command = process_command(arena, program, NULL);
    VECTOR_PUSH(arena, &command.environment, "ASAN_OPTIONS=allocator_may_return_null=1");
    if (process_succeeded(&result))
        result = process_run(arena, &command);

    if (!process_succeeded(&result))
        fail_msg("%s\n%s", text, result.errors);
    return text;
}

static Stmt *add_to(const Fixture *fixture, const Expr *target, const Expr *value)
{
    Stmt *stmt = build_assign(fixture->arena, target, value);
    stmt->as.assign.op = OP_ADD;
    return stmt;
}

static Stmt *count_to(const Fixture *fixture, const Symbol *counter, const Expr *end,
                      const Stmt *body)
{
    return build_loop(fixture->arena, counter, number(fixture, 0), end, number(fixture, 1), body);
}

static void a_buffer_is_allocated_or_falls_back(void **state)
{
    Fixture fixture = open_text(
        *state, "-std=c89",
        "static long f(long n, long m, long r) { r = 7; return r + 0 * n * m; }\n"
        "int main(void) { return !(f(3, 5, 0) == 9 && f(0, 5, 0) == 7 && f(3, 2, 0) == 7 &&\n"
        "  f(1L << 25, 1L << 25, 0) == 7 && f(1L << 40, 1L << 40, 0) == 7); }\n");
    Arena *arena = fixture.arena;
    Site site = site_child(&fixture.body, 0);
    const Expr *extents[] = {parameter(&fixture, 0), parameter(&fixture, 1)};
    const Symbol *buffer = build_array(site.unit, "copy", &type_double, extents, 2);
    const Expr *last[] = {build_offset(arena, extents[0], -1), build_offset(arena, extents[1], -1)};
    const Expr *cell = build_element(site.unit, build_variable(arena, buffer), last, 2);
    const Expr *start = build_convert(arena, &type_long, build_variable(arena, buffer));
    const Symbol *late = symbol_fresh(arena, "late", &type_long);
    const Stmt *fast[] = {
        build_assign(arena, cell, number(&fixture, 9)),
        build_declare(arena, late, build_binary(arena, OP_REMAINDER, start, number(&fixture, 64))),
        build_assign(arena, parameter(&fixture, 2),
                     build_sum(arena, cell, build_variable(arena, late)))};
    Stmt *guard = build_stmt(arena, STMT_GUARD);
    guard->as.guard = (Guard){.fast = build_sequence(arena, fast, 3), .fallback = site.stmt};
    VECTOR_PUSH(arena, &guard->as.guard.buffers, buffer);
    VECTOR_PUSH(arena, &guard->as.guard.conditions,
                build_binary(arena, OP_GREATER, extents[1], number(&fixture, 2)));
    assert_contains(replaced(&fixture, &site, guard), "__builtin_malloc");
}

static void nested_extremes_stay_short(void **state)
{
    Fixture fixture = open_text(
        *state, "-std=c99",
        "static int f(int n, int r) { r = n; return r; }\n"
        "int main(void) { return !(f(-7, 0) == -3 && f(-6, 0) == -2 && f(99, 0) == 21); }\n");
    Arena *arena = fixture.arena;
    Site site = site_child(&fixture.body, 0);
    const Expr *value =
        build_intrinsic(arena, INTRINSIC_FLOOR_DIVIDE, parameter(&fixture, 0), number(&fixture, 3));
    for (int i = 20; i > 0; i--)
        value = build_intrinsic(arena, i % 2 ? INTRINSIC_MIN : INTRINSIC_MAX, value,
                                number(&fixture, i % 2 ? 20 + i : -20 - i));
    assert_true(strlen(replaced(&fixture, &site,
                                build_assign(arena, parameter(&fixture, 1), value))) < 3000);
}

static void a_limit_that_changes_is_not_hoisted(void **state)
{
    Fixture fixture = open_text(*state, "-std=c89",
                                "static int f(int n, int m) { m = 0; return n + m; }\n"
                                "int main(void) { return f(10, 1) != 5 + 6; }\n");
    Arena *arena = fixture.arena;
    Site site = site_child(&fixture.body, 0);
    const Expr *limit =
        build_intrinsic(arena, INTRINSIC_MIN, parameter(&fixture, 0), number(&fixture, 50));
    const Symbol *counter = symbol_fresh(arena, "n", &type_int);
    const Stmt *loops[] = {count_to(&fixture, counter, limit,
                                    add_to(&fixture, parameter(&fixture, 0), number(&fixture, -1))),
                           count_to(&fixture, counter, limit,
                                    add_to(&fixture, parameter(&fixture, 1), number(&fixture, 1)))};
    const char *text = replaced(&fixture, &site, build_sequence(arena, loops, 2));
    assert_contains(text, "n2 < (n < 50 ? n : 50)");
    assert_contains(text, "n2 < n_end");
}

static void an_else_stays_with_its_if(void **state)
{
    Fixture fixture =
        open_text(*state, "-std=c99",
                  "static int f(int a, int b)\n{\n\tif (a)\n\t\tb = 1; // why\n\telse\n\t\tb = "
                  "2;\n\treturn b;\n}\n"
                  "int main(void) { return !(f(1, 0) == 0 && f(0, 0) == 2 && f(1, 5) == 1); }\n");
    Site branch = site_child(&fixture.body, 0), site = site_child(&branch, 0);
    const char *text =
        replaced(&fixture, &site, build_if(fixture.arena, parameter(&fixture, 1), site.stmt, NULL));
    assert_contains(text, "\tif (a) {\n\t\tif (b)\n\t\t\tb = 1;\n\t} // why\n\telse\n");
}

static void threads_get_their_clauses(void **state)
{
    Fixture fixture = open_text(*state, "-std=c99",
                                "static int f(int n, int sum) {\n  int i, j;\n"
                                "  for (i = 0; i < n; i++)\n    for (j = 0; j < i; j++) /* pairs "
                                "*/\n      sum += j;\n  return sum; }\n"
                                "int main(void) { return f(100, 0) != 161700; }\n");
    Arena *arena = fixture.arena;
    Site site = site_child(&fixture.body, 1);
    const Symbol *counter = symbol_fresh(arena, "i", &type_int);
    Stmt *loop =
        stmt_copy(arena, stmt_rename(arena, site.stmt, site.stmt->as.loop.counter, counter));
    loop->as.loop.declares_counter = loop->as.loop.is_unbalanced = true;
    loop->as.loop.mode = RUN_THREADS;
    loop->as.loop.worth =
        build_binary(arena, OP_GREATER, parameter(&fixture, 0), number(&fixture, 9));
    VECTOR_PUSH(arena, &loop->as.loop.reductions,
                (Reduction){parameter(&fixture, 1)->as.symbol, OP_ADD});
    const char *text = replaced(&fixture, &site, loop);
    assert_contains(
        text,
        "#pragma omp parallel for private(j) reduction(+:sum) schedule(dynamic) if (n > 9)\n");
    assert_contains(text, "/* pairs */");
}

static void macro_arguments_are_edited_where_that_is_safe(void **state)
{
    Fixture fixture =
        open_text(*state, "-std=c99",
                  "#define BARE(x) x * 3\n#define WRAPPED(x) ((x) * 5)\n#define HIDDEN(y) (a + y)\n"
                  "static int f(int a, int r) { r = BARE(a) + WRAPPED(a) + HIDDEN(7); return r; }\n"
                  "int main(void) { return f(1, 0) != 6 + 10 + 9; }\n");
    Site site = site_child(&fixture.body, 0);
    const Expr *a = parameter(&fixture, 0);
    const Stmt *shifted =
        stmt_substitute(fixture.arena, site.stmt, a->as.symbol, build_offset(fixture.arena, a, 1));
    assert_contains(replaced(&fixture, &site, shifted),
                    "r = BARE((a + 1)) + WRAPPED(a + 1) + (a + 1 + 7);");
}

static void a_moved_declaration_hides_nothing(void **state)
{
    Fixture fixture =
        open_text(*state, "-std=c99",
                  "static int f(int t, int r) { { int t = 3; r += t; } r *= t; return r; }\n"
                  "int main(void) { return f(5, 1) != 20; }\n");
    Site site = unit_group(&fixture.body, 0, 2);
    const Stmt *inner = stmt_child(site.stmt, 0);
    const Stmt *items[] = {stmt_child(inner, 0), stmt_child(inner, 1), stmt_child(site.stmt, 1)};
    assert_contains(replaced(&fixture, &site, build_scope(fixture.arena, items, 3)), "r += t2;");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(a_buffer_is_allocated_or_falls_back),
        ARENA_TEST(nested_extremes_stay_short),
        ARENA_TEST(a_limit_that_changes_is_not_hoisted),
        ARENA_TEST(an_else_stays_with_its_if),
        ARENA_TEST(threads_get_their_clauses),
        ARENA_TEST(macro_arguments_are_edited_where_that_is_safe),
        ARENA_TEST(a_moved_declaration_hides_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
