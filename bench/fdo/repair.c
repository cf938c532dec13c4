/* repair GCNO GCDA: subsamples an exact profile at each of the study's rates, and times its repair.
 */
#include "profile/fdo/accuracy.h"
#include "profile/fdo/stored.h"

#include <stdio.h>

static int time_repair(Arena *arena, const char *notes, const char *counts, double rate)
{
    GcovUnit unit = {0};
    const char *problem = stored_read_notes(arena, notes, &unit);
    if (!problem)
        problem = stored_add(arena, counts, 1, &unit, &(GcovCounts){0});
    if (problem) {
        fprintf(stderr, "%s\n", problem);
        return 1;
    }
    Flows flows = stored_flows(arena, &unit, 1);
    accuracy_subsample(&flows, rate, 1);
    gint64 start = g_get_monotonic_time();
    FlowErrors found = rectify(&flows, &(CounterGroups){0}, ALL_REPAIRS);
    double seconds = (double)(g_get_monotonic_time() - start) * 1e-6;
    int blocks = 0, left = 0;
    for (int i = 0; i < flows.count; i++) {
        blocks = MAX(blocks, flows.items[i]->blocks);
        left += flow_unbalanced(flows.items[i]);
    }
    printf("%d blocks at a rate of %.0e: %d out of balance, and %d after %.3f s\n", blocks, rate,
           found.inconsistent, left, seconds);
    return left > 0;
}

int main(int count, char **words)
{
    Arena *arena = arena_new();
    int status = count == 3 ? 0 : 2;
    for (double rate = 1e-2; rate > 5e-7 && status == 0; rate /= 10)
        status = time_repair(arena, words[1], words[2], rate);
    arena_free(arena);
    return status;
}
