/* Holding the regions of a run against a chain. */
#include "matlab/engine/explain.h"
#include "support/unit_support.h"

/* Steps: s is a slice, p a sum and f an unknown function; in capitals on large arrays. Regions: c
 * is copying and w computing. */
static bool holds(Arena *arena, const char *steps, const char *regions)
{
    static const Expr slice = {.kind = EXPR_ELEMENT};
    Explained explained = {0};
    for (; *steps; steps++) {
        Step *step = ARENA_NEW(arena, Step);
        char kind = g_ascii_tolower(*steps);
        if (kind == 's')
            step->slice = &slice;
        else
            VECTOR_PUSH(arena, &step->instructions, kind == 'p' ? "plus" : "mine");
        VECTOR_PUSH(arena, &explained.chain.steps, step);
        VECTOR_PUSH(arena, &explained.step_bytes, kind == *steps ? 1e5 : 1e8);
    }
    for (; *regions; regions++)
        VECTOR_PUSH(arena, &explained.regions, *regions == 'c' ? WORK_COPY : WORK_COMPUTE);
    return explain_order_holds(&explained);
}

static void regions_may_join_split_or_be_too_short(void **state)
{
    assert_true(holds(*state, "SSPSP", "ccwcw"));
    assert_true(holds(*state, "SSPSP", "cwwcw"));
    assert_true(holds(*state, "SPsP", "cw"));
    assert_true(holds(*state, "FP", "cwcw"));
    assert_true(holds(*state, "SP", ""));
}

static void copies_cannot_be_missing_extra_or_elsewhere(void **state)
{
    assert_false(holds(*state, "SSP", "w"));
    assert_false(holds(*state, "pp", "cw"));
    assert_false(holds(*state, "SSSP", "ccwcw"));
    assert_false(holds(*state, "SPSP", "cccw"));
    assert_false(holds(*state, "sp", "wc"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(regions_may_join_split_or_be_too_short),
        ARENA_TEST(copies_cannot_be_missing_extra_or_elsewhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
