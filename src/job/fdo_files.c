/* Rectifying .gcda files that the user has collected. */
#include "job/fdo.h"

#include "base/files.h"
#include "profile/fdo/folder.h"
#include "profile/fdo/stored.h"

#include <math.h>
#include <string.h>

/* Counts that were not scaled up by the rate can be recognized by being smaller than one sample.
 * Returns whether any count is positive. */
static bool set_sampling(const Flows *flows, double unit)
{
    int64_t smallest = INT64_MAX;
    for (int i = 0; i < flows->count; i++)
        for (int j = 0; j < flows->items[i]->arcs.count; j++)
            if (flows->items[i]->arcs.items[j].count > 0)
                smallest = MIN(smallest, flows->items[i]->arcs.items[j].count);
    double scale = (double)smallest < unit / 2 ? unit : 1;
    scale = fmin(scale, fmax(1, 1e10 / flows_hot_count(flows)));
    for (int i = 0; i < flows->count; i++) {
        Flow *flow = flows->items[i];
        for (int j = 0; j < flow->arcs.count; j++)
            flow->arcs.items[j].count = llround((double)flow->arcs.items[j].count * scale);
        flow_set_sampling(flow, &(Sampling){.unit = unit});
    }
    return smallest < INT64_MAX;
}

static const char *read_all(Arena *arena, const char *from, const StringList *names,
                            GcovUnit *units, GcovCounts *counts)
{
    const char *problem = NULL;
    for (int i = 0; i < names->count && !problem; i++) {
        char *notes = arena_strdup(arena, path_join(arena, from, names->items[i]));
        memcpy(strrchr(notes, '.'), ".gcno", sizeof ".gcno");
        problem = stored_read_notes(arena, notes, &units[i]);
        if (!problem)
            problem = stored_add(arena, path_join(arena, from, names->items[i]), 1, &units[i],
                                 &counts[i]);
    }
    return problem;
}

const char *fdo_rectify_files(Arena *arena, const char *from, const FdoOptions *options,
                              FdoResult *result)
{
    const char *target = path_absolute(arena, NULL, options->folder);
    if (path_real(arena, from) && path_real(arena, target) &&
        path_inside(path_real(arena, target), path_real(arena, from)))
        return arena_printf(arena, "the results would overwrite %s; choose another place with -o",
                            from);
    StringList all = stored_list(arena, from), names = {0};
    for (int i = 0; i < all.count; i++)
        if (!path_inside(target, path_absolute(arena, NULL, path_join(arena, from, all.items[i]))))
            VECTOR_PUSH(arena, &names, all.items[i]);
    if (names.count == 0)
        return arena_printf(arena, "%s is not a folder that holds a .gcda file", from);
    GcovUnit *units = ARENA_ARRAY(arena, GcovUnit, names.count);
    GcovCounts *counts = ARENA_ARRAY(arena, GcovCounts, names.count);
    CounterGroups groups = {0};
    const char *problem = read_all(arena, from, &names, units, counts);
    if (!problem)
        problem = stored_learn(arena, units, names.count, &options->exact, &groups);
    if (problem)
        return problem;
    Flows flows = stored_flows(arena, units, names.count);
    if (!set_sampling(&flows, 1 / options->collection.rate))
        return arena_printf(arena, "too few samples: every count in %s is 0", from);
    *result = (FdoResult){.compiler = route_gcc.name,
                          .collection = options->collection,
                          .routines = flows.count,
                          .groups = groups.count,
                          .found = rectify(&flows, &groups, options->repairs),
                          .repairs = options->repairs,
                          .folder = options->folder};
    double hot_count = flows_hot_count(&flows);
    Delivery delivery = profile_delivery(arena, options->folder);
    for (int i = 0; i < names.count; i++) {
        GString *bytes = gcov_write_counts(arena, &units[i], hot_count, &counts[i]);
        VECTOR_PUSH(arena, &delivery.files, (LedgerFile){names.items[i], bytes->str, bytes->len});
    }
    return ledger_write(arena, &delivery);
}
