/* The libFuzzer target of the .gcno and .gcda readers; fuzz_ci.sh builds and runs it. An input is a
 * .gcno and then a .gcda. What is read is repaired, must conserve flow, and is written again. */
#include "base/diag.h"
#include "profile/fdo/gcov.h"
#include "profile/fdo/rectify.h"

#include <string.h>

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void repair(Arena *arena, GcovUnit *unit, const GcovCounts *counts, double sample)
{
    const GcovRecord **records = gcov_match(arena, unit, counts);
    Flows flows = {0};
    for (int i = 0; i < unit->routines.count; i++) {
        GcovRoutine *routine = &unit->routines.items[i];
        if (records[i])
            gcov_add(routine, records[i], 1);
        flow_set_sampling(&routine->flow, &(Sampling){.unit = sample});
        VECTOR_PUSH(arena, &flows, &routine->flow);
    }
    rectify(&flows, &(CounterGroups){0}, ALL_REPAIRS);
    for (int i = 0; i < flows.count; i++)
        ASSERT(flow_unbalanced(flows.items[i]) == 0);
    gcov_respell(arena, unit, "/", "/elsewhere/");
    gcov_write_counts(arena, unit, flows_hot_count(&flows), counts);
}

// NOLINTNEXTLINE(readability-identifier-naming)
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const uint8_t *second = size > 0 ? memmem(data, size, "adcg", strlen("adcg")) : NULL;
    size_t first_size = second ? (size_t)(second - data) : size;
    g_autofree char *first = g_memdup2(data, first_size);
    Arena *arena = arena_new();
    GcovUnit unit = {0};
    GcovCounts counts = {0};
    bool has_counts =
        second && !gcov_read_counts(arena, (const char *)second, size - first_size, &counts);
    if (first && !gcov_read_notes(arena, first, first_size, &unit) && has_counts)
        repair(arena, &unit, &counts, counts.runs % 2 ? 1000 : 1);
    arena_free(arena);
    return 0;
}
