/* Speedups and their intervals, from pairs of interleaved runs. */
#include "tune/statistics.h"

#include <math.h>

static const double least_gain = 1.03;

/* Two or three runs can agree by luck, and no machine is steadier than this. */
static const double least_deviation = 0.01;

/* The 97.5% quantile of Student's distribution. */
static double student(int freedom)
{
    static const double few[] = {12.706, 4.303, 3.182, 2.776, 2.571, 2.447};
    if (freedom <= (int)G_N_ELEMENTS(few))
        return few[freedom - 1];
    return 1.96 + (2.372 / freedom) + (3.2 / (freedom * freedom));
}

void pairs_set(Pairs *pairs, bool is_after, double cost)
{
    ASSERT(pairs->count < PAIRS_MAX);
    (is_after ? pairs->after : pairs->before)[pairs->count] = fmax(cost, DBL_MIN);
}

void pairs_add(Pairs *pairs, double before, double after)
{
    pairs_set(pairs, false, before);
    pairs_set(pairs, true, after);
    pairs->count++;
}

static double mean_log(const double *values, int count)
{
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += log(values[i]);
    return sum / count;
}

Speedup pairs_speedup(const Pairs *pairs)
{
    int count = pairs->count;
    ASSERT(count >= 2);
    double before = mean_log(pairs->before, count);
    double after = mean_log(pairs->after, count);
    double mean = before - after;
    double squares = 0;
    for (int i = 0; i < count; i++)
        squares += pow(log(pairs->before[i]) - log(pairs->after[i]) - mean, 2);
    double deviation = fmax(sqrt(squares / (count - 1)), least_deviation);
    double margin = student(count - 1) * deviation / sqrt(count);
    return (Speedup){.ratio = exp(mean),
                     .low = exp(mean - margin),
                     .high = exp(mean + margin),
                     .before = exp(before),
                     .after = exp(after),
                     .runs = count};
}

Speedup pairs_pool(const Pairs *parts, int count)
{
    Pairs sum = {0};
    int pooled = 0;
    for (int i = 0; i < count; i++) {
        const Speedup own = pairs_speedup(&parts[i]);
        if (speedup_wins(&own) || own.high < 1)
            continue;
        pooled++;
        sum.count = pooled == 1 ? parts[i].count : MIN(sum.count, parts[i].count);
        for (int k = 0; k < sum.count; k++) {
            sum.before[k] += parts[i].before[k];
            sum.after[k] += parts[i].after[k];
        }
    }
    return pooled >= 2 ? pairs_speedup(&sum) : (Speedup){0};
}

bool speedup_wins(const Speedup *speedup)
{
    return speedup->low > 1 && speedup->ratio >= least_gain;
}

bool speedup_is_inconclusive(const Speedup *speedup)
{
    return !speedup_wins(speedup) && speedup->high >= least_gain;
}

/* Stopping at the first interval that excludes 1 would find wins in noise, so an early verdict
 * needs room to spare. */
bool speedup_has_margin(const Speedup *speedup)
{
    return log(speedup->low) > log(speedup->ratio) / 3;
}

bool speedup_is_settled(const Speedup *speedup)
{
    if (speedup->high < least_gain)
        return true;
    return speedup_wins(speedup) && speedup_has_margin(speedup);
}

const char *speedup_describe(Arena *arena, const Speedup *speedup)
{
    return arena_printf(arena, "%.2fx (%.2f to %.2f)", speedup->ratio, speedup->low, speedup->high);
}

Speedup speedup_decisive(Speedup first, Speedup other)
{
    bool is_better = speedup_wins(&other) && !speedup_wins(&first);
    return first.high >= 1 && (other.high < 1 || is_better) ? other : first;
}
