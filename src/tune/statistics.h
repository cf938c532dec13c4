/* Speedups and their intervals, from pairs of interleaved runs. */
#ifndef WHET_TUNE_STATISTICS_H
#define WHET_TUNE_STATISTICS_H

#include "tune/tune.h"

enum { PAIRS_MAX = 120 };

/* Costs, of which less is better. */
typedef struct {
    double before[PAIRS_MAX], after[PAIRS_MAX];
    int count;
} Pairs;

void pairs_add(Pairs *pairs, double before, double after);

/* Fills in half of the next pair, which counts once the caller has raised the count. */
void pairs_set(Pairs *pairs, bool is_after, double cost);

/* The geometric mean of the pairs' ratios, with Student's interval. Needs two pairs. */
Speedup pairs_speedup(const Pairs *pairs);

/* The speedup of those parts, taken as one, that alone neither win nor lose. Pairs are
 * added up as far as all have them. All zeroes unless there are two such. */
Speedup pairs_pool(const Pairs *parts, int count);

/* Whether the gain is statistically significant, and large enough to be worth a change to the
 * source. */
bool speedup_wins(const Speedup *speedup);

/* Whether it does not win, but its interval reaches a gain that would. */
bool speedup_is_inconclusive(const Speedup *speedup);

/* Whether a significant gain is so by enough to stop timing early. */
bool speedup_has_margin(const Speedup *speedup);

/* Whether more runs would hardly change what speedup_wins says. */
bool speedup_is_settled(const Speedup *speedup);

/* "1.02x (0.97 to 1.07)" */
const char *speedup_describe(Arena *arena, const Speedup *speedup);

/* Which of the speedups on two workloads decides: a loss, else a win, else the first. */
Speedup speedup_decisive(Speedup first, Speedup other);

#endif
