/* Reading gcc's files from disk, and telling whether they belong together. */
#include "profile/fdo/stored.h"

#include "base/files.h"

static void list_below(Arena *arena, const char *top, const char *folder, StringList *found)
{
    StringList names = folder_list(arena, folder);
    for (int i = 0; i < names.count; i++) {
        const char *path = path_join(arena, folder, names.items[i]);
        if (g_str_has_suffix(path, ".gcda") && g_file_test(path, G_FILE_TEST_IS_REGULAR))
            VECTOR_PUSH(arena, found, path_inside(top, path));
        else if (!g_file_test(path, G_FILE_TEST_IS_SYMLINK))
            list_below(arena, top, path, found);
    }
}

StringList stored_list(Arena *arena, const char *folder)
{
    StringList found = {0};
    folder = path_absolute(arena, NULL, folder);
    list_below(arena, folder, folder, &found);
    return found;
}

static const char *unusable(Arena *arena, const char *path, const char *problem)
{
    return problem ? arena_printf(arena, "cannot use %s: %s", path, problem) : NULL;
}

const char *stored_read_notes(Arena *arena, const char *path, GcovUnit *unit)
{
    size_t size = 0;
    const char *bytes = file_read(arena, path, &size);
    return unusable(arena, path,
                    bytes ? gcov_read_notes(arena, bytes, size, unit)
                          : "it is missing; gcc writes it under -ftest-coverage");
}

const char *stored_read_counts(Arena *arena, const char *path, GcovCounts *counts)
{
    size_t size = 0;
    const char *bytes = file_read(arena, path, &size);
    return unusable(arena, path,
                    bytes ? gcov_read_counts(arena, bytes, size, counts) : "it cannot be read");
}

/* Returns for how many routines there is a record. `unit` may be changed only if it has a weight.
 */
static int add_matches(Arena *arena, GcovUnit *unit, const GcovCounts *counts, int weight)
{
    const GcovRecord **records = gcov_match(arena, unit, counts);
    int matches = 0;
    for (int i = 0; i < unit->routines.count; i++)
        if (records[i]) {
            gcov_add(&unit->routines.items[i], records[i], weight);
            matches++;
        }
    return matches;
}

const char *stored_add(Arena *arena, const char *path, int weight, GcovUnit *unit,
                       GcovCounts *counts)
{
    const char *problem = stored_read_counts(arena, path, counts);
    if (!problem && (counts->stamp != unit->stamp || counts->version != unit->version ||
                     add_matches(arena, unit, counts, weight) < counts->records.count))
        return unusable(arena, path, "it is stale: its .gcno comes from another compile");
    return problem;
}

Flows stored_flows(Arena *arena, GcovUnit *units, int count)
{
    Flows flows = {0};
    for (int i = 0; i < count; i++)
        for (int j = 0; j < units[i].routines.count; j++)
            VECTOR_PUSH(arena, &flows, &units[i].routines.items[j].flow);
    return flows;
}

static GcovUnit blank_copy(Arena *arena, const GcovUnit *unit)
{
    GcovUnit copy = {0};
    for (int i = 0; i < unit->routines.count; i++) {
        GcovRoutine routine = unit->routines.items[i];
        routine.flow = flow_copy(arena, &routine.flow);
        for (int j = 0; j < routine.flow.arcs.count; j++)
            routine.flow.arcs.items[j].count = 0;
        VECTOR_PUSH(arena, &copy.routines, routine);
    }
    return copy;
}

/* A file belongs to the unit that has all of its routines, and the fewest others. */
static const char *add_exact_file(Arena *arena, const char *path, GcovUnit *units, int count,
                                  bool *has_any)
{
    GcovCounts counts = {0};
    const char *problem = stored_read_counts(arena, path, &counts);
    GcovUnit *best = NULL;
    for (int i = 0; i < count && !problem; i++)
        if (units[i].routines.count >= counts.records.count &&
            (!best || units[i].routines.count < best->routines.count) &&
            add_matches(arena, &units[i], &counts, 0) == counts.records.count)
            best = &units[i];
    if (!best)
        return problem
                   ? problem
                   : unusable(arena, path,
                              "it is stale: no file of the program has its routines, with the same "
                              "path, lines and flags");
    *has_any |= add_matches(arena, best, &counts, 1) > 0;
    return NULL;
}

static const char *read_exact(Arena *arena, const GcovUnit *units, int count, const char *folder,
                              Flows *flows)
{
    GcovUnit *copies = ARENA_ARRAY(arena, GcovUnit, count);
    for (int i = 0; i < count; i++)
        copies[i] = blank_copy(arena, &units[i]);
    StringList names = stored_list(arena, folder);
    const char *problem = NULL;
    bool has_any = false;
    for (int i = 0; i < names.count && !problem; i++)
        problem = add_exact_file(arena, path_join(arena, folder, names.items[i]), copies, count,
                                 &has_any);
    *flows = stored_flows(arena, copies, count);
    for (int i = 0; i < flows->count; i++)
        flow_set_sampling(flows->items[i], &(Sampling){.unit = 1});
    return problem || has_any ? problem : arena_printf(arena, "%s holds no .gcda file", folder);
}

const char *stored_learn(Arena *arena, GcovUnit *units, int count, const StringList *folders,
                         CounterGroups *groups)
{
    Flows flows = stored_flows(arena, units, count);
    Flows *exact = ARENA_ARRAY(arena, Flows, folders->count + 1);
    const char *problem = NULL;
    for (int i = 0; i < folders->count && !problem; i++)
        problem = read_exact(arena, units, count, folders->items[i], &exact[i]);
    if (!problem && folders->count > 0)
        *groups = groups_learn(arena, &flows, exact, folders->count);
    return problem;
}
