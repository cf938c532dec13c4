/* The recipe language, run in the same way as the tuner runs it. */
#include "support/unit_support.h"

#include "base/files.h"
#include "lang/language.h"
#include "recipe/recipe.h"

#include <string.h>

#define PRODUCT "{ name = 'p', routine = 'product' }"
#define IN_PRODUCT(body) "whet.nest(" PRODUCT ", function(nest)\n" body "\nend)"

/* Read once: every run works on a fork. */
typedef struct {
    Arena *arena;
    Unit *kernels;
    PassContext context;
    Unit *result;
    Settings settings;
    const StringList *only;
} Bench;

static Unit *read_text(Arena *arena, const char *text)
{
    Diag diag = diag_to_stderr();
    const Source *source = source_new(arena, "src/kernels.c", text, (int)strlen(text));
    return language_of_path(source->path)->read(arena, source, &(ReadOptions){0}, &diag);
}

static int open_bench(void **state)
{
    Arena *arena = arena_new();
    Bench *bench = *state = ARENA_NEW(arena, Bench);
    *bench = (Bench){arena, .context = pass_context_new(arena)};
    bench->kernels = read_text(arena, file_read(arena, TESTS_DIR "/recipe/data/kernels.c", NULL));
    return !bench->kernels;
}

static int close_bench(void **state)
{
    arena_free(((Bench *)*state)->arena);
    return 0;
}

static Recipe *load(Bench *bench, const char *text)
{
    Diag diag = diag_to_stderr();
    const Source *source = source_new(bench->arena, "r.lua", text, (int)strlen(text));
    Recipe *recipe = recipe_load(bench->arena, source, &diag);
    assert_non_null(recipe);
    return recipe;
}

/* Uses up the bench's settings and its choice of nests. */
static RecipeRun attempt_on(Bench *bench, const Unit *unit, const char *text)
{
    bench->result = unit_fork(bench->arena, unit);
    RecipeRun run = recipe_run(bench->arena, load(bench, text), &bench->context,
                               &(UnitList){&bench->result, 1, 0}, &bench->settings, bench->only);
    bench->settings = (Settings){0};
    bench->only = NULL;
    return run;
}

static RecipeRun succeed_on(Bench *bench, const Unit *unit, const char *text)
{
    RecipeRun run = attempt_on(bench, unit, text);
    if (run.error)
        fail_msg("%s", run.error);
    return run;
}

static RecipeRun succeed(Bench *bench, const char *text)
{
    return succeed_on(bench, bench->kernels, text);
}

static RecipeRun expect_error(Bench *bench, const char *text, const char *error)
{
    RecipeRun run = attempt_on(bench, bench->kernels, text);
    assert_contains(run.error ? run.error : "no error", error);
    return run;
}

static void set(Bench *bench, const char *name, const char *value)
{
    VECTOR_PUSH(bench->arena, &bench->settings, (Setting){name, value});
}

static const char *result_text(const Bench *bench)
{
    return language_print(bench->arena, bench->result)->str;
}

static const char *describe(Arena *arena, const RecipeRun *run)
{
    GString *text = arena_string(arena);
    for (int i = 0; i < run->parameters.count; i++) {
        const Parameter *parameter = &run->parameters.items[i];
        g_string_append_printf(text, "%s=%s of", parameter->name, parameter->value);
        for (int k = 0; k < parameter->values.count; k++)
            g_string_append_printf(text, " %s", parameter->values.items[k]);
        g_string_append(text, "; ");
    }
    return text->str;
}

static void parameters_have_values_defaults_and_conditions(void **state)
{
    Bench *bench = *state;
    const char *text = "assert(whet.integer('n', 1, 7, 4, 2) == 4)\n" IN_PRODUCT(
        "if whet.switch('on', false) then assert(whet.power_of_two('size', 3, 16, 8) == 16) end\n"
        "assert(whet.choice('c', { 2, 'x' }) == 2 and whet.permutation('o', { 'a', 'b' })[2])");
    RecipeRun run = succeed(bench, text);
    assert_string_equal(
        describe(bench->arena, &run),
        "n=4 of 1 3 4 5 7; p.on=false of false true; p.c=2 of 2 x; p.o=a:b of a:b b:a; ");
    assert_int_equal(run.parameters.items[0].nest, -1);
    assert_int_equal(run.parameters.items[1].nest, 0);
    set(bench, "p.on", "on");
    set(bench, "size", "16");
    run = succeed(bench, text);
    assert_contains(describe(bench->arena, &run), "p.size=16 of 4 8 16;");
    assert_string_equal(run.parameters.items[2].fallback, "8");
}

static void rejected_settings_differ_from_mistakes(void **state)
{
    Bench *bench = *state;
    assert_true(
        expect_error(bench, "\nwhet.require(false, 'too big')", "r.lua:2: too big").is_rejected);
    assert_true(expect_error(bench, IN_PRODUCT("nest:apply('fuse')"), "r.lua:2: fuse was refused")
                    .is_rejected);
    set(bench, "n", "9");
    assert_true(expect_error(bench, "whet.integer('n', 1, 3)", "'n' takes one of 1, 2, 3, not '9'")
                    .is_rejected);
    assert_false(expect_error(bench, "\n\nlocal x = nil + 1", "r.lua:3: attempt").is_rejected);
}

static void mistakes_are_named(void **state)
{
    static const char *const cases[][2] = {
        {"whet.version(2)", "this whet has version 1"},
        {"whet.nets({}, print)", "did you mean 'nest"},
        {"whet.nest({ routin = 'f' }, print)", "did you mean 'routine'?"},
        {"whet.nest({ routine = 'prodcut' }, print)", "did you mean 'product'?"},
        {"whet.nest({ loop = 'i' }, print)", "4 places match"},
        {"whet.nest({ line = 2, last_line = 3 }, print)", "no statement starts on line 2"},
        {"whet.nests({ least_share = 0.1 }, print)", "pass --profile"},
        {"whet.integer('n', 1, 3, 4)", "the default of 'n' must be one of 1, 2, 3"},
        {"whet.integer('n', 1, 1e9)", "at most 10000 values"},
        {"whet.permutation('o', 8)", "from 1 to 7 items"},
        {"whet.switch('s') whet.defaults({ s = true })", "comes after its use"},
        {"whet.use('blass')", "did you mean 'blas'?"},
        {"whet.measure({ pattern = 'x', best = 'lowest' })", "with one group"},
        {"whet.pass({ name = 'tile', template = 'x;' })", "a pass called 'tile' already"},
        {"whet.pass({ name = 'a', template = 'for (i = 0; j < 3' })", "the loop's counter before"},
        {"whet.template('1')", "only while a pass rewrites"},
        {IN_PRODUCT("nest:apply('tiel')"), "r.lua:2: there is no pass 'tiel'; did you mean"},
        {IN_PRODUCT("nest:apply('tile', { szie = 4 })"), "did you mean 'size'?"},
        {IN_PRODUCT("nest.apply('tile')"), "with a colon"},
        {IN_PRODUCT("whet.try(function()\nnest:aply() end)"), "r.lua:3: a handle has no 'aply'"},
        {IN_PRODUCT("nest:assume('nonsense')"), "cannot assume"},
        {IN_PRODUCT("") IN_PRODUCT(""), "two nests are called 'p'"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_false(expect_error(*state, cases[i][0], cases[i][1]).is_rejected);
}

static void the_sandbox_holds(void **state)
{
    static const char *const cases[][2] = {
        {"io.open('x')", "no 'io' unless you pass --trust-recipe"},
        {"os.time()", "no 'os'"},
        {"load('return 1')", "no 'load'"},
        {"setmetatable({}, { __gc = print })", "finalizers"},
        {"whet.build({ compiler = './mine' })", "--trust-recipe"},
        {"whet.build({ flags = '-O2 -fplugin=mine' })", "the flag '-fplugin=mine'"},
        {"whet.build({ environment = { LD_PRELOAD = 'mine' } })", "--trust-recipe"},
        {"local text = ('x'):rep(1 << 29)", "limit of 256 MiB"},
        {"while true do pcall(whet.build, {}) end", "r.lua:1: the recipe ran past its limit"},
        {"while true do end", "r.lua:1: the recipe ran past its limit"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        expect_error(*state, cases[i][0], cases[i][1]);
}

static void the_build_can_be_tuned(void **state)
{
    Bench *bench = *state;
    RecipeRun run = succeed(
        bench,
        "whet.build({ compiler = 'gcc-12', flags = '-O2 -mavx', macros = { N = 4, X = false } })"
        "whet.build({ libraries = 'm', environment = { MODE = 'fast' }, threads = 2 })"
        "whet.measure({ pattern = 'rate (.*)', best = 'highest' })");
    assert_string_equal(recipe_describe_build(bench->arena, &run.build),
                        "MODE=fast OMP_NUM_THREADS=2 gcc-12 -O2 -mavx -DN=4 -UX -lm");
    assert_true(run.measure.is_maximized);
}

static void code_is_selected_in_many_ways(void **state)
{
    static const struct {
        const char *selector;
        int line, last_line;
    } cases[] = {
        {"routine = 'relax'", 32, 39},
        {"file = 'kernels.c', line = 13", 13, 15},
        {"line = 33, last_line = 38", 33, 38},
        {"label = 'again'", 22, 25},
        {"annotation = 'hot one'", 12, 15},
        {"pattern = 'for ($i = 1; $i <= $_; $i++) { $_ = weight * $_; $rest; }'", 22, 25},
        {"pattern = '$u[$i][$j] = $v[$i][$j];'", 38, 38},
        {"routine = 'relax', loop = 'i', around = 38", 36, 38},
    };
    Bench *bench = *state;
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        RecipeRun run = succeed(
            bench, arena_printf(bench->arena, "whet.nest({ %s }, type)", cases[i].selector));
        assert_int_equal(span_line(run.nests.items[0].span), cases[i].line);
        assert_int_equal(span_last_line(run.nests.items[0].span), cases[i].last_line);
        assert_string_equal(result_text(bench), bench->kernels->source->text);
    }
    assert_int_equal(succeed(bench, "whet.nests({ depth = 2 }, type)").nests.count, 3);
    assert_int_equal(succeed(bench, "whet.nests({ file = 'b.c' }, type)").absent_files.count, 1);
}

static const Unit *edited(Bench *bench, const char *from, const char *to)
{
    GString *text = g_string_append(arena_string(bench->arena), bench->kernels->source->text);
    assert_int_equal(g_string_replace(text, from, to, 1), 1);
    return read_text(bench->arena, text->str);
}

static void a_recipe_survives_edits_and_notices_changes(void **state)
{
    Bench *bench = *state;
    Span span = succeed(bench, IN_PRODUCT("")).nests.items[0].span;
    const char *text = arena_printf(
        bench->arena,
        "whet.nest({ file = 'old.c', line = 12, last_line = 15, fingerprint = '%s' },"
        "  function(nest) nest:apply('interchange', { line = 13, order = { 'k', 'j' } }) end)",
        recipe_fingerprint(bench->arena, span));
    RecipeRun run = succeed_on(bench, edited(bench, "// the hot one\n ", "\n\n\n\t"), text);
    assert_int_equal(span_line(run.nests.items[0].span), 14);
    assert_true(run.nests.items[0].is_changed);
    assert_int_equal(run.messages.count, 0);
    GString *named = g_string_append(arena_string(bench->arena), text);
    g_string_replace(named, "old.c", "kernels.c", 1);
    run = succeed_on(bench, edited(bench, "C[i][j] +=", "C[i][j] -="), named->str);
    assert_contains(run.messages.items[0].message, "this nest has changed");
    run = attempt_on(bench, edited(bench, "C[i][j] +=", "\nC[i][j] -="), named->str);
    assert_contains(run.error, "the nest that was on line 12 has changed or is gone");
    g_string_replace(named, "line = 12,", "routine = 'product', line = 12,", 1);
    run = succeed_on(bench, edited(bench, "C[i][j] +=", "\nC[i][j] -="), named->str);
    assert_contains(run.messages.items[0].message, "this nest has changed");
    assert_true(run.nests.items[0].is_changed);
}

static void attempts_roll_back(void **state)
{
    Bench *bench = *state;
    RecipeRun run = succeed(
        bench, IN_PRODUCT("local k = nest:loop('k')\n"
                          "local done, why = whet.try(function()\n"
                          "  nest:apply('tile'):apply('fuse') end)\n"
                          "assert(not done and why.pass == 'fuse' and why.code == 'no-target')\n"
                          "assert(k:code().line == 14)"));
    assert_false(run.nests.items[0].is_changed);
    assert_string_equal(result_text(bench), bench->kernels->source->text);
    run = succeed(bench, IN_PRODUCT("assert(2 == whet.first(\n"
                                    "  function() nest:apply('tile') whet.require(false) end,\n"
                                    "  function() nest:apply('interchange') end, error))"));
    assert_int_equal(run.nests.items[0].steps.count, 1);
    assert_lacks(result_text(bench), "tiled ");
}

static void handles_follow_code_or_name_the_pass_that_took_it(void **state)
{
    succeed(*state, IN_PRODUCT("local j = nest:loop('j')\n"
                               "nest:apply('interchange', { order = { 'i', 'k', 'j' } })\n"
                               "assert(j:code().counter.name == 'j' and j:code().depth == 1)"));
    expect_error(*state,
                 "whet.pass({ name = 'drop', template = '{}' })\n" IN_PRODUCT(
                     "local k = nest:loop('k') nest:apply('drop')\nk:code()"),
                 "r.lua:4: this handle, for line 14, is stale: the pass drop consumed");
}

static void questions_are_answered(void **state)
{
    RecipeRun run = succeed(
        *state,
        IN_PRODUCT("assert(nest:is_parallel() and whet.machine.vector_bytes >= 16)\n"
                   "local is, why = nest:loop('k'):is_parallel()\n"
                   "assert(not is and why.code == 'dependence')\n"
                   "for _, d in ipairs(nest:dependences()) do\n"
                   "  if d.kind == 'flow' then\n"
                   "    print(d.variable, d.carrier, table.concat(d.directions), d.distances[1])\n"
                   "  end\n"
                   "end"));
    assert_int_equal(run.messages.count, 1);
    assert_string_equal(run.messages.items[0].message, "C 3 ==< 0");
}

static void stated_facts_spare_the_check_and_are_listed(void **state)
{
    Bench *bench = *state;
    RecipeRun run = succeed(
        bench, IN_PRODUCT("nest:assume('disjoint(A, B, C)'):assume('pure(f)'):apply('tile')"));
    assert_lacks(result_text(bench), "&C[0][0]");
    assert_int_equal(run.nests.items[0].assumptions.count, 1);
    assert_contains(run.nests.items[0].assumptions.items[0], "disjoint(A, B, C)");
}

static void faults_in_a_lua_pass_are_errors(void **state)
{
    static const char *const cases[][2] = {
        {"rewrite = function()\nreturn nil + 1 end", "r.lua:2: attempt to perform"},
        {"rewrite = function()\nreturn whet.template('$bdy;', { body = 1 }) end",
         "r.lua:1: nothing fills the hole $bdy; did you mean 'body'?"},
        {"rewrite = function(code) return code.counter end", "expected a statement"},
        {"rewrite = function() return held:apply('tile') end", "cannot select or apply"},
        {"pattern = 'for ($i = 0; $i < $n; $i++) $body;', template = '$body;'",
         "the pass mine uses 'k' but drops its declaration"},
        {"template = '1 = 2;'", "the pass mine broke the code of 'product'"},
    };
    Bench *bench = *state;
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *text = arena_printf(
            bench->arena,
            "whet.pass({ name = 'mine', %s }) " IN_PRODUCT("held = nest nest:try('mine')"),
            cases[i][0]);
        assert_false(expect_error(bench, text, cases[i][1]).is_rejected);
    }
}

static void a_counter_that_is_read_later_must_be_set(void **state)
{
    Bench *bench = *state;
    const char *text = "whet.pass({ name = 'drop', template = '{}' })\n"
                       "whet.nest({ label = 'again' }, function(nest) nest:apply('drop') end)";
    assert_true(succeed(bench, text).nests.items[0].is_unproven);
    RecipeRun run = attempt_on(bench, edited(bench, "n-- == N", "n-- == i"), text);
    assert_contains(run.error, "[counter-live]");
}

static void a_record_reproduces_the_result(void **state)
{
    Bench *bench = *state;
    const char *text = "whet.version(1)\r\n"
                       "whet.nests({ depth = 3 }, function(nest)\r\n"
                       "  nest:try('tile', { size = whet.integer('size', 2, 9) }) end)\r\n";
    StringList kept = {(const char *[]){"product"}, 1, 0};
    StringList dropped = {(const char *[]){"relax"}, 1, 0};
    set(bench, "product.size", "5");
    Settings best = bench->settings;
    bench->only = &kept;
    RecipeRun run = succeed(bench, text);
    assert_true(run.nests.items[0].is_changed && !run.nests.items[1].is_changed);
    const char *tuned = result_text(bench);
    const char *recorded =
        recipe_record(bench->arena, load(bench, text), &best, &dropped, "a.c --cc gcc");
    succeed(bench, recorded);
    assert_string_equal(result_text(bench), tuned);
    assert_string_equal(
        recipe_record(bench->arena, load(bench, recorded), &best, &dropped, "a.c --cc gcc"),
        recorded);
    bench->only = &dropped;
    assert_true(succeed(bench, recorded).nests.items[1].is_changed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parameters_have_values_defaults_and_conditions),
        cmocka_unit_test(rejected_settings_differ_from_mistakes),
        cmocka_unit_test(mistakes_are_named),
        cmocka_unit_test(the_sandbox_holds),
        cmocka_unit_test(the_build_can_be_tuned),
        cmocka_unit_test(code_is_selected_in_many_ways),
        cmocka_unit_test(a_recipe_survives_edits_and_notices_changes),
        cmocka_unit_test(attempts_roll_back),
        cmocka_unit_test(handles_follow_code_or_name_the_pass_that_took_it),
        cmocka_unit_test(questions_are_answered),
        cmocka_unit_test(stated_facts_spare_the_check_and_are_listed),
        cmocka_unit_test(faults_in_a_lua_pass_are_errors),
        cmocka_unit_test(a_counter_that_is_read_later_must_be_set),
        cmocka_unit_test(a_record_reproduces_the_result),
    };
    return cmocka_run_group_tests(tests, open_bench, close_bench);
}
