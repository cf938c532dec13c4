/* order_accept refuses a wrong order, however the pass came by it. */
#include "support/unit_support.h"

#include "lang/language.h"
#include "schedule/order.h"

#include <string.h>

static const char program[] = "double a[99][99];\n"
                              "void f(void) {\n"
                              "    for (int i = 1; i < 90; i++)\n"
                              "        for (int j = 0; j < 90; j++)\n"
                              "            a[i][j] = a[i - 1][j + 1];\n"
                              "}\n";

static NestModel *model_of_program(Arena *arena)
{
    Diag diag = diag_to_stderr();
    const Source *source = source_new(arena, "a.c", program, (int)strlen(program));
    Unit *unit = language_of_path("a.c")->read(arena, source, &(ReadOptions){0}, &diag);
    assert_non_null(unit);
    const Site body = site_of_routine(unit, unit_routine(unit, "f")), nest = site_child(&body, 0);
    return model_build(analysis_new(arena), &nest, MODEL_TO_REORDER);
}

static const char *outcome_of(const Order *order)
{
    const Verdict verdict = order_accept(order, "which this would reverse", "accepted");
    return verdict.refusal ? verdict.refusal->message : verdict.summary;
}

/* The source's order inside strips of 8 iterations of one loop. */
static Order in_strips(NestModel *model, int loop)
{
    Order order = order_of_source(model);
    Placement *placement = &order.placements.items[0];
    isl_pw_aff *strip = poly_floor_divide(isl_pw_aff_copy(placement->rows[loop].value), 8);
    order_insert(placement, 0, order_row(model, strip, "strip", SHAPE_ONE_LOOP), 0);
    return order;
}

static void tiles_are_checked(void **state)
{
    g_autoptr(NestModel) model = model_of_program(*state);
    const Order rows = in_strips(model, 0), columns = in_strips(model, 1);
    assert_string_equal(outcome_of(&rows), "accepted");
    assert_contains(outcome_of(&columns), "which this would reverse");
}

static void each_instance_runs_once(void **state)
{
    g_autoptr(NestModel) model = model_of_program(*state);
    Order twice = order_of_source(model), short_of = order_of_source(model);
    Placement *placement = &short_of.placements.items[0];
    placement->part = model_keep_set(
        model, isl_set_upper_bound_si(isl_set_copy(placement->part), isl_dim_set, 0, 50));
    assert_contains(outcome_of(&short_of), "exactly once");
    VECTOR_PUSH(model->arena, &twice.placements, *placement);
    assert_contains(outcome_of(&twice), "exactly once");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(tiles_are_checked),
        ARENA_TEST(each_instance_runs_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
