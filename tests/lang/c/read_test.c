/* What the reader says of variables, types, loops and calls. */
#include "support/unit_support.h"

#include "lang/c/print/print.h"
#include "lang/c/read/read.h"

#include <string.h>

static Unit *read_text(Arena *arena, const Language *language, const char *text, const char *flag)
{
    const Source *source = source_new(arena, "input", text, (int)strlen(text));
    Diag diag = diag_to_stderr();
    Unit *unit =
        language->read(arena, source, &(ReadOptions){.flags = {&flag, flag != NULL, 0}}, &diag);
    assert_non_null(unit);
    return unit;
}

typedef struct {
    const char *name;
    const Symbol *found;
} Lookup;

static bool find_symbol(const Expr *expr, void *context)
{
    Lookup *lookup = context;
    if (expr->kind == EXPR_VARIABLE && strcmp(expr->as.symbol->name, lookup->name) == 0)
        lookup->found = expr->as.symbol;
    return true;
}

static const Symbol *symbol_in(const Unit *unit, const char *name)
{
    Lookup lookup = {name, NULL};
    stmt_walk_exprs(unit_routine(unit, "f")->body, find_symbol, &lookup);
    assert_non_null(lookup.found);
    return lookup.found;
}

static const char *declaration_of(const Unit *unit, const char *name)
{
    GString *text = arena_string(unit->arena);
    c_declare(unit, symbol_in(unit, name)->type, name, text);
    return text->str;
}

static const Stmt *item(const Unit *unit, int index)
{
    return stmt_child(unit_routine(unit, "f")->body, index);
}

static void types_keep_their_spelling(void **state)
{
    const Unit *unit =
        read_text(*state, &language_c,
                  "#define REAL double\n#define N 8\n"
                  "typedef volatile int Flag; typedef float Row[N];\n"
                  "_Thread_local int own;\n"
                  "void f(int n, int m, REAL a[restrict n][n + 1], const REAL *b, Row *c,\n"
                  "       int d[n][m], Flag e) { m++; (void)(a, b, c, d, e, own); }",
                  NULL);
    assert_string_equal(declaration_of(unit, "a"), "REAL (*restrict a)[n + 1]");
    assert_string_equal(declaration_of(unit, "b"), "const REAL *b");
    assert_string_equal(declaration_of(unit, "c"), "float (*c)[N]");
    assert_string_equal(declaration_of(unit, "d"), "int (*d)[]");
    assert_true(symbol_in(unit, "e")->type->is_volatile);
    assert_true(symbol_in(unit, "own")->type->is_volatile);
}

static void exposure_follows_addresses(void **state)
{
    const Unit *unit =
        read_text(*state, &language_c,
                  "int shared; static int kept[4], decayed[4], far;\n"
                  "int *elsewhere = &far; struct pair { int a, b; };\n"
                  "void f(int n, int row[n], int taken, struct pair s, struct pair t) {\n"
                  "  void g(); g(decayed, row, &taken, &s.b, t, (int (*)[n])row);\n"
                  "  kept[n] = shared + far + sizeof kept + t.a + taken + s.a + *decayed + *row; }",
                  "-fno-strict-aliasing");
    for (const char *const *name = (const char *[]){"shared", "decayed", "far", "taken", "s", NULL};
         *name; name++)
        assert_true(symbol_in(unit, *name)->is_exposed);
    for (const char *const *name = (const char *[]){"kept", "n", "row", "t", NULL}; *name; name++)
        assert_false(symbol_in(unit, *name)->is_exposed);
    assert_false(unit->rules.strict_aliasing);
}

static void references_expose_what_they_bind(void **state)
{
    const Unit *unit = read_text(*state, &language_cpp,
                                 "void g(int, int &, const int &);\n"
                                 "void f(int copied, int bound, int viewed, int captured) {\n"
                                 "  g(copied, bound, viewed); [&] { captured++; }(); }",
                                 NULL);
    assert_false(symbol_in(unit, "copied")->is_exposed);
    assert_true(symbol_in(unit, "bound")->is_exposed);
    assert_true(symbol_in(unit, "viewed")->is_exposed);
    assert_true(symbol_in(unit, "captured")->is_exposed);
}

static void simple_loops_are_counted(void **state)
{
    const Unit *unit = read_text(*state, &language_c,
                                 "void f(int n, unsigned u, long i) {\n"
                                 "  for (i = 0; n > i; i = 2 + i);\n"
                                 "  for (int j = n; j != 0; j--);\n"
                                 "  for (i = n; i > 0; i -= u);\n"
                                 "  for (i = 1; i < n; i *= 2);\n"
                                 "  for (i = 0; i < n - i; i++); }",
                                 NULL);
    assert_int_equal(item(unit, 0)->as.loop.compare, OP_LESS);
    assert_int_equal(item(unit, 0)->as.loop.step->as.integer, 2);
    assert_true(item(unit, 1)->as.loop.declares_counter);
    assert_int_equal(item(unit, 1)->as.loop.step->as.integer, -1);
    for (int i = 2; i < 5; i++)
        assert_int_equal(item(unit, i)->kind, STMT_WHILE);
}

static void only_the_library_is_known_to_be_pure(void **state)
{
    const Unit *unit =
        read_text(*state, &language_c,
                  "#include <math.h>\n"
                  "double marked(double) __attribute__((const));\n"
                  "double reading(const double *) __attribute__((pure));\n"
                  "double f(double x, int *e) {\n"
                  "  return sqrtf(x) + frexp(x, e) + lgamma(x) + marked(x) + reading(&x); }",
                  NULL);
    assert_int_equal(symbol_in(unit, "sqrtf")->purity, PURITY_PURE);
    assert_int_equal(symbol_in(unit, "marked")->purity, PURITY_PURE);
    assert_int_equal(symbol_in(unit, "reading")->purity, PURITY_READS);
    assert_int_equal(symbol_in(unit, "frexp")->purity, PURITY_UNKNOWN);
    assert_int_equal(symbol_in(unit, "lgamma")->purity, PURITY_UNKNOWN);
}

static void a_constant_keeps_its_name_inside_a_macro(void **state)
{
    const Unit *unit = read_text(*state, &language_c,
                                 "#define AREA (WIDTH * k)\n"
                                 "void f(int k, int x) { x = WIDTH * k; x = AREA; x = 7 * k; }",
                                 "-DWIDTH=7");
    assert_true(expr_equal(item(unit, 0)->as.assign.value, item(unit, 1)->as.assign.value));
    assert_false(expr_equal(item(unit, 2)->as.assign.value, item(unit, 1)->as.assign.value));
}

static void a_macro_that_the_compiler_defines_otherwise_is_opaque(void **state)
{
    Arena *arena = *state;
    const char *path = TESTS_DIR "/lang/c/data/by_compiler.c";
    Diag diag = diag_to_stderr();
    const Unit *unit = language_read(arena, path, &(ReadOptions){.compiler = "gcc"}, &diag);
    assert_non_null(unit);
    assert_int_equal(item(unit, 0)->kind, STMT_OPAQUE);
    assert_int_equal(item(unit, 1)->kind, STMT_ASSIGN);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(types_keep_their_spelling),
        ARENA_TEST(exposure_follows_addresses),
        ARENA_TEST(references_expose_what_they_bind),
        ARENA_TEST(simple_loops_are_counted),
        ARENA_TEST(only_the_library_is_known_to_be_pure),
        ARENA_TEST(a_constant_keeps_its_name_inside_a_macro),
        ARENA_TEST(a_macro_that_the_compiler_defines_otherwise_is_opaque),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
