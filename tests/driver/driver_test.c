/* The driver, with a stand-in pass that answers as each test tells it to. */
#include "support/unit_support.h"

#include "driver/driver.h"
#include "il/build.h"
#include "lang/language.h"

#include <string.h>

static const char program[] = "void f(int n, int m, double *x, double *y, int *size)\n"
                              "{\n"
                              "    for (int i = 0; i < n; i++)\n"     /* 3 */
                              "        for (int j = 0; j < m; j++)\n" /* 4 */
                              "            x[j] += i;\n"              /* 5 */
                              "    for (int k = 0; k < n; k++)\n"     /* 6 */
                              "        y[k] = 0;\n"                   /* 7 */
                              "    for (int l = 0; l < n; l++) {\n"   /* 8 */
                              "        y[l]   =   1;\n"               /* 9 */
                              "        m--;\n"                        /* 10 */
                              "    }\n"
                              "\n"
                              "#pragma omp parallel for\n"
                              "    for (int p = 0; p < n; p++)\n"     /* 14 */
                              "        for (int q = 0; q < n; q++)\n" /* 15 */
                              "            x[p] += q;\n"
                              "}\n";

typedef struct Trial Trial;
typedef Verdict Answer(Trial *trial, const Site *site);

struct Trial {
    LuaPass pass;
    Arena *arena;
    Unit *unit;
    PassLog log;
    Answer *answer;
    GString *offers; /* the first and last line of each offer */
    Guard needs;
    RunMode mode;
    const Refusal *why_not;
};

static Verdict propose(const LuaPass *self, const Site *site, const PassArgs *args)
{
    (void)args;
    Trial *trial = (Trial *)self;
    g_string_append_printf(trial->offers, "%d-%d ", span_line(site->stmt->span),
                           span_last_line(site->stmt->span));
    return trial->answer(trial, site);
}

static Trial *begin(void **state)
{
    Arena *arena = *state;
    Trial *trial = ARENA_NEW(arena, Trial);
    Diag diag = diag_to_stderr();
    const Source *source = source_new(arena, "a.c", program, (int)strlen(program));
    trial->pass = (LuaPass){{.name = "trial"}, propose};
    trial->arena = arena;
    trial->unit = language_of_path("a.c")->read(arena, source, &(ReadOptions){0}, &diag);
    assert_non_null(trial->unit);
    return trial;
}

static int apply(Trial *trial, Reach reach, PassFilter filter, Answer *answer)
{
    trial->pass.pass.reach = reach;
    trial->answer = answer;
    trial->offers = arena_string(trial->arena);
    PassCall call = {&trial->pass.pass, .filter = filter};
    return pass_apply_unit(&(PassContext){0}, &call, trial->unit, &trial->log, &trial->why_not);
}

static Verdict say_no(Trial *trial, const Site *site)
{
    (void)trial;
    return pass_refuse(site, NOWHERE, "no", "no");
}

static const char *offers(Trial *trial, Reach reach, PassFilter filter)
{
    assert_int_equal(apply(trial, reach, filter, say_no), 0);
    return trial->offers->str;
}

/* The same loop with the trial's mode and needs. */
static Verdict say_yes(Trial *trial, const Site *site)
{
    Stmt *copy = stmt_copy(trial->arena, site->stmt);
    copy->as.loop.mode = trial->mode;
    copy->as.loop.unroll_hint++;
    Verdict verdict = pass_accept(site, copy, "changed %s", copy->as.loop.counter->name);
    verdict.needs = trial->needs;
    return verdict;
}

static const char *text_of(const Trial *trial)
{
    return language_print(trial->arena, trial->unit)->str;
}

static void offers_by_reach(void **state)
{
    Trial *trial = begin(state);
    PassFilter all = {0};
    assert_string_equal(offers(trial, REACH_OUTERMOST, all), "3-5 4-5 6-7 8-11 15-16 ");
    assert_string_equal(offers(trial, REACH_INNERMOST, all), "4-5 6-7 8-11 15-16 ");
    assert_string_equal(offers(trial, REACH_EVERY_LOOP, all), "4-5 3-5 6-7 8-11 15-16 ");
    assert_string_equal(offers(trial, REACH_RUN, all), "3-11 3-7 6-11 ");
    assert_string_equal(offers(trial, REACH_ROUTINE, all), "2-17 ");
    assert_false(unit_is_changed(trial->unit));
    assert_int_equal(apply(trial, REACH_OUTERMOST, all, say_yes), 4);
    assert_string_equal(trial->offers->str, "3-5 6-7 8-11 15-16 ");
}

static void filters_aim(void **state)
{
    Trial *trial = begin(state);
    assert_string_equal(offers(trial, REACH_OUTERMOST, (PassFilter){.line = 4}), "4-5 ");
    assert_string_equal(offers(trial, REACH_OUTERMOST, (PassFilter){.around = 5}), "3-5 4-5 ");
    assert_string_equal(offers(trial, REACH_OUTERMOST, (PassFilter){.loop = "k"}), "6-7 ");
    assert_string_equal(offers(trial, REACH_STATEMENT, (PassFilter){.line = 6}), "7-7 6-7 ");
    assert_string_equal(offers(trial, REACH_ROUTINE, (PassFilter){.around = 10}), "8-11 ");
    assert_string_equal(offers(trial, REACH_OUTERMOST, (PassFilter){.line = 14}), "");
    assert_string_equal(trial->why_not->code, "directed");
    assert_string_equal(offers(trial, REACH_OUTERMOST, (PassFilter){.routine = "F"}), "");
    assert_contains(trial->why_not->message, "did you mean 'f'?");
}

static Verdict take_pairs(Trial *trial, const Site *site)
{
    StmtList loops = stmt_items(trial->arena, site->stmt);
    if (loops.count > 2)
        return say_no(trial, site);
    return pass_accept(site, build_scope(trial->arena, loops.items, 2), "paired");
}

static void a_refused_run_is_offered_in_parts(void **state)
{
    Trial *trial = begin(state);
    assert_int_equal(apply(trial, REACH_RUN, (PassFilter){0}, take_pairs), 1);
    assert_string_equal(trial->offers->str, "3-11 3-7 ");
    assert_contains(text_of(trial), "            y[k] = 0;\n    }\n    for (int l");
}

static Verdict finish(Trial *trial, const Site *site)
{
    Verdict verdict = say_yes(trial, site);
    ((Stmt *)verdict.replacement)->is_finished = true;
    return verdict;
}

static void finished_code_opens_only_to_a_line(void **state)
{
    Trial *trial = begin(state);
    assert_int_equal(apply(trial, REACH_OUTERMOST, (PassFilter){.line = 3}, finish), 1);
    assert_string_equal(offers(trial, REACH_INNERMOST, (PassFilter){0}), "6-7 8-11 15-16 ");
    assert_string_equal(offers(trial, REACH_INNERMOST, (PassFilter){.line = 4}), "4-5 ");
}

static const Expr *parameter(const Trial *trial, int index)
{
    return build_variable(trial->arena, trial->unit->routines.items[0].parameters.items[index]);
}

static bool count_guard(const Stmt *stmt, void *count)
{
    *(int *)count += stmt->kind == STMT_GUARD;
    return true;
}

/* Applies at a line with the condition `value > 0`, and returns how many guards there are. */
static int guard(Trial *trial, int line, const Expr *value)
{
    const Expr *condition =
        build_binary(trial->arena, OP_GREATER, value, build_integer(trial->arena, 0));
    trial->needs.conditions = (ExprList){&condition, 1, 0};
    assert_int_equal(apply(trial, REACH_OUTERMOST, (PassFilter){.line = line}, say_yes), 1);
    trial->needs.conditions = (ExprList){0};
    int count = 0;
    stmt_walk(trial->unit->routines.items[0].body, count_guard, &count);
    return count;
}

static void safe_conditions_join_the_guard_around(void **state)
{
    Trial *trial = begin(state);
    assert_int_equal(guard(trial, 3, parameter(trial, 0)), 1);
    assert_int_equal(guard(trial, 4, parameter(trial, 1)), 1);
    assert_int_equal(guard(trial, 4, parameter(trial, 0)), 1);
    assert_contains(text_of(trial), "n > 0 &&\n        m > 0) {");
}

static void a_load_that_may_not_happen_gets_its_own_guard(void **state)
{
    Trial *trial = begin(state);
    const Expr *load = build_unary(trial->arena, OP_DEREFERENCE, parameter(trial, 4));
    assert_int_equal(guard(trial, 3, parameter(trial, 0)), 1);
    assert_int_equal(guard(trial, 4, load), 2);
}

static void a_load_that_the_guard_makes_may_join_it(void **state)
{
    Trial *trial = begin(state);
    const Expr *load = build_unary(trial->arena, OP_DEREFERENCE, parameter(trial, 4));
    assert_int_equal(guard(trial, 3, load), 1);
    const Expr *half = build_binary(trial->arena, OP_DIVIDE, load, build_integer(trial->arena, 2));
    assert_int_equal(guard(trial, 4, half), 1);
    const Expr *may_overflow = build_offset(trial->arena, load, -1);
    assert_int_equal(guard(trial, 4, may_overflow), 2);
}

static void a_counter_from_inside_the_guard_stays_inside(void **state)
{
    Trial *trial = begin(state);
    const Symbol *i = stmt_child(trial->unit->routines.items[0].body, 0)->as.loop.counter;
    assert_int_equal(guard(trial, 3, parameter(trial, 0)), 1);
    assert_int_equal(guard(trial, 4, build_variable(trial->arena, i)), 2);
}

static void each_thread_keeps_its_own_buffer(void **state)
{
    for (RunMode mode = RUN_SERIAL; mode <= RUN_THREADS; mode += RUN_THREADS) {
        Trial *trial = begin(state);
        const Expr *extent = parameter(trial, 1);
        const Symbol *buffer = build_array(trial->unit, "buffer", &type_double, &extent, 1);
        trial->mode = mode;
        assert_int_equal(guard(trial, 3, parameter(trial, 0)), 1);
        trial->mode = RUN_SERIAL;
        trial->needs.buffers = (SymbolList){&buffer, 1, 0};
        assert_int_equal(guard(trial, 4, extent), mode == RUN_THREADS ? 2 : 1);
    }
}

static Verdict change_body(Trial *trial, const Site *site)
{
    const Stmt *twice[] = {site->stmt->as.loop.body, site->stmt->as.loop.body};
    const Stmt *body = build_sequence(trial->arena, twice, 2);
    return pass_accept(site, stmt_with_child(trial->arena, site->stmt, 0, body), "doubled");
}

static Verdict write_shared(Trial *trial, const Site *site)
{
    return pass_accept(site, build_assign(trial->arena, parameter(trial, 1), parameter(trial, 0)),
                       "wrote m");
}

static void expect_refusal(Trial *trial, int line, Answer *answer, const char *code)
{
    assert_int_equal(apply(trial, REACH_OUTERMOST, (PassFilter){.line = line}, answer), 0);
    assert_string_equal(trial->why_not->code, code);
}

static void no_claim_of_independence_goes_stale(void **state)
{
    Trial *trial = begin(state);
    trial->mode = RUN_THREADS;
    assert_int_equal(apply(trial, REACH_OUTERMOST, (PassFilter){.line = 3}, say_yes), 1);
    expect_refusal(trial, 3, change_body, "stale-mode");
    expect_refusal(trial, 4, say_yes, "inside-parallel");
    expect_refusal(trial, 4, write_shared, "inside-parallel");
    expect_refusal(trial, 15, say_yes, "inside-parallel");
    trial->mode = RUN_SIMD;
    assert_int_equal(apply(trial, REACH_OUTERMOST, (PassFilter){.line = 4}, say_yes), 1);
}

static Verdict drop_all(Trial *trial, const Site *site)
{
    return pass_accept(site, build_sequence(trial->arena, NULL, 0), "dropped it");
}

static void tuned_code_stays(void **state)
{
    Trial *trial = begin(state);
    assert_int_equal(apply(trial, REACH_OUTERMOST, (PassFilter){.line = 4}, finish), 1);
    assert_int_equal(apply(trial, REACH_OUTERMOST, (PassFilter){.loop = "i"}, drop_all), 0);
    assert_string_equal(trial->why_not->code, "finished");
}

static const Stmt *drop_line_10(const Stmt *stmt, void *arena)
{
    return span_line(stmt->span) == 10 ? build_sequence(arena, NULL, 0) : NULL;
}

static Verdict rebuild_routine(Trial *trial, const Site *site)
{
    return pass_accept(site, stmt_map(trial->arena, site->stmt, drop_line_10, trial->arena),
                       "dropped");
}

static void only_what_changed_is_replaced_and_noted_once(void **state)
{
    Trial *trial = begin(state);
    assert_int_equal(apply(trial, REACH_ROUTINE, (PassFilter){0}, rebuild_routine), 1);
    assert_int_equal(apply(trial, REACH_EVERY_LOOP, (PassFilter){.around = 5}, say_yes), 2);
    assert_int_equal(trial->unit->routines.items[0].body->text, TEXT_SHELL);
    pass_log_annotate_unit(&trial->log, trial->unit);
    assert_contains(text_of(trial), "{\n    /* whet: changed j; changed i */\n");
    assert_contains(text_of(trial), "    /* whet: dropped */\n"
                                    "    for (int l = 0; l < n; l++) {\n"
                                    "        y[l]   =   1;\n"
                                    "    }\n");
}

static Verdict use_undeclared(Trial *trial, const Site *site)
{
    const Expr *stray = build_variable(trial->arena, symbol_fresh(trial->arena, "t", &type_int));
    return pass_accept(site, build_assign(trial->arena, stray, stray), "broke it");
}

static void a_pass_that_breaks_the_code_is_named_and_undone(void **state)
{
    Trial *trial = begin(state);
    assert_int_equal(apply(trial, REACH_OUTERMOST, (PassFilter){.line = 6}, use_undeclared), 0);
    assert_contains(trial->log.fault, "the pass trial broke the code of 'f'");
    assert_string_equal(trial->why_not->code, "broken");
    assert_false(unit_is_changed(trial->unit));
}

static void every_row_of_the_table_is_sound(void **state)
{
    for (const Pass *const *pass = pass_table; *pass; pass++) {
        assert_ptr_equal(pass_find((*pass)->name), *pass);
        assert_true(g_regex_match_simple("^[a-z][a-z0-9-]*$", (*pass)->name, 0, 0));
        assert_true((*pass)->summary && (*pass)->before && (*pass)->after && (*pass)->propose);
        pass_call_new(*state, *pass);
        for (int i = 0; i < pass_parameter_count(*pass); i++)
            for (const PassParameter *filter = pass_filter_parameters; filter->name; filter++)
                assert_string_not_equal((*pass)->parameters[i].name, filter->name);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(offers_by_reach),
        ARENA_TEST(filters_aim),
        ARENA_TEST(a_refused_run_is_offered_in_parts),
        ARENA_TEST(finished_code_opens_only_to_a_line),
        ARENA_TEST(safe_conditions_join_the_guard_around),
        ARENA_TEST(a_load_that_may_not_happen_gets_its_own_guard),
        ARENA_TEST(a_load_that_the_guard_makes_may_join_it),
        ARENA_TEST(a_counter_from_inside_the_guard_stays_inside),
        ARENA_TEST(each_thread_keeps_its_own_buffer),
        ARENA_TEST(no_claim_of_independence_goes_stale),
        ARENA_TEST(tuned_code_stays),
        ARENA_TEST(only_what_changed_is_replaced_and_noted_once),
        ARENA_TEST(a_pass_that_breaks_the_code_is_named_and_undone),
        ARENA_TEST(every_row_of_the_table_is_sound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
