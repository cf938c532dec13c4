/* The interval around a speedup holds the truth as often as it says. */
#include "support/unit_support.h"
#include "tune/statistics.h"

#include <math.h>

enum { EXPERIMENTS = 4000 };

static double noisy(GRand *random, double seconds)
{
    double radius = sqrt(-2 * log(1 - g_rand_double(random)));
    return seconds * exp(0.1 * radius * cos(2 * G_PI * g_rand_double(random)));
}

static void intervals_cover_95_in_100(void **state)
{
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int count = 2; count <= PAIRS_MAX; count += count / 2) {
        int covered = 0;
        for (int i = 0; i < EXPERIMENTS; i++) {
            Pairs pairs = {0};
            while (pairs.count < count)
                pairs_add(&pairs, noisy(random, 3), noisy(random, 2));
            Speedup speedup = pairs_speedup(&pairs);
            covered += speedup.low <= 1.5 && speedup.high >= 1.5;
        }
        assert_in_range(1000 * covered / EXPERIMENTS, 935, count == 2 ? 1000 : 965);
    }
}

static void runs_that_agree_by_luck_prove_no_small_gain(void **state)
{
    (void)state;
    Pairs pairs = {0};
    pairs_add(&pairs, 1.05, 1);
    pairs_add(&pairs, 1.05, 1);
    Speedup speedup = pairs_speedup(&pairs);
    assert_false(speedup_wins(&speedup));
    assert_false(speedup_is_settled(&speedup));
    assert_true(speedup_is_inconclusive(&speedup));
    pairs_add(&pairs, 1.05, 1);
    speedup = pairs_speedup(&pairs);
    assert_true(speedup_wins(&speedup));
    assert_false(speedup_is_inconclusive(&speedup));
}

static void an_interval_that_allows_no_gain_is_conclusive(void **state)
{
    (void)state;
    assert_false(speedup_is_inconclusive(&(Speedup){.ratio = 1, .low = 0.98, .high = 1.02}));
    assert_true(speedup_is_inconclusive(&(Speedup){.ratio = 0.99, .low = 0.8, .high = 1.2}));
}

enum { PARTS = 20 };

/* In how many of 100 experiments twenty noisy parts win together. Also counts wins alone. */
static int pooled_wins(double gain, int *alone)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    int wins = 0;
    for (int i = 0; i < 100; i++) {
        Pairs parts[PARTS] = {0};
        for (int k = 0; k < PARTS; k++) {
            while (parts[k].count < 12)
                pairs_add(&parts[k], noisy(random, gain), noisy(random, 1));
            const Speedup own = pairs_speedup(&parts[k]);
            *alone += speedup_wins(&own);
        }
        const Speedup pool = pairs_pool(parts, PARTS);
        wins += pool.low > 1;
    }
    return wins;
}

static void small_gains_win_together_and_noise_does_not(void **state)
{
    (void)state;
    int alone = 0;
    assert_in_range(pooled_wins(1.04, &alone), 70, 100);
    assert_in_range(alone, 0, 30 * PARTS);
    assert_in_range(pooled_wins(1, &alone), 0, 6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(intervals_cover_95_in_100),
        cmocka_unit_test(an_interval_that_allows_no_gain_is_conclusive),
        cmocka_unit_test(small_gains_win_together_and_noise_does_not),
        cmocka_unit_test(runs_that_agree_by_luck_prove_no_small_gain)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
