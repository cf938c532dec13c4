/* Learning groups of equal counters, and pooling their samples. */
#include "profile/fdo/groups.h"

#include <inttypes.h>
#include <math.h>

/* Smaller counts are equal by chance. */
enum { SIGNIFICANT_COUNT = 100 };

/* How many standard deviations a pair of counters may lie from its mean; more get more room. */
static const double NOISE = 3;

static FlowArc *arc_of(const Flows *flows, Counter counter)
{
    return &flows->items[counter.flow]->arcs.items[counter.arc];
}

/* Gives the sampled counters their mean, unless one is so far from it that the group cannot hold
 * for this input. */
static void pool(const Flows *flows, const CounterGroup *group)
{
    double sum = 0, variance = 0, members = 0;
    for (int i = 0; i < group->count; i++) {
        const FlowArc *arc = arc_of(flows, group->items[i]);
        sum += arc->variance > 0 ? (double)arc->count : 0;
        variance += arc->variance;
        members += arc->variance > 0;
    }
    if (members < 2)
        return;
    double mean = sum / members, reach = (NOISE + log(members)) * sqrt(variance / members);
    for (int i = 0; i < group->count; i++)
        if (fabs((double)arc_of(flows, group->items[i])->count - mean) > reach)
            return;
    for (int i = 0; i < group->count; i++) {
        FlowArc *arc = arc_of(flows, group->items[i]);
        if (arc->variance > 0) {
            arc->count = llround(mean);
            arc->variance = variance / (members * members);
        }
    }
}

int groups_unequal(const Flows *flows, const CounterGroups *groups)
{
    int unequal = 0;
    for (int i = 0; i < groups->count; i++) {
        const CounterGroup *group = &groups->items[i];
        for (int j = 1; j < group->count; j++)
            unequal +=
                arc_of(flows, group->items[j])->count != arc_of(flows, group->items[0])->count;
    }
    return unequal;
}

void groups_pool(const Flows *flows, const CounterGroups *groups)
{
    for (int i = 0; i < groups->count; i++)
        pool(flows, &groups->items[i]);
    for (int i = 0; i < flows->count && groups->count > 0; i++)
        flow_derive(flows->items[i]);
}

/* Its counts in all the profiles as one text; NULL if they are too small to tell anything. */
static const char *learn_arc(Arena *arena, FlowArc *arc, Counter counter, const Flows *exact,
                             int count)
{
    g_autoptr(GString) history = g_string_new("");
    arc->usual = 0;
    for (int i = 0; i < count; i++) {
        int64_t seen = MAX(arc_of(&exact[i], counter)->count, 0);
        arc->usual += (double)seen;
        g_string_append_printf(history, "%" PRId64 " ", seen);
    }
    return arc->is_counted && arc->usual >= SIGNIFICANT_COUNT ? arena_strdup(arena, history->str)
                                                              : NULL;
}

CounterGroups groups_learn(Arena *arena, const Flows *flows, const Flows *exact, int count)
{
    GHashTable *by_history = arena_string_table(arena);
    VECTOR(CounterGroup *) all = {0};
    for (Counter at = {0}; at.flow < flows->count; at.flow++)
        for (at.arc = 0; at.arc < flows->items[at.flow]->arcs.count; at.arc++) {
            const char *history = learn_arc(arena, arc_of(flows, at), at, exact, count);
            if (!history)
                continue;
            CounterGroup *group = g_hash_table_lookup(by_history, history);
            if (!group) {
                group = ARENA_NEW(arena, CounterGroup);
                g_hash_table_insert(by_history, (void *)history, group);
                VECTOR_PUSH(arena, &all, group);
            }
            VECTOR_PUSH(arena, group, at);
        }
    CounterGroups groups = {0};
    for (int i = 0; i < all.count; i++)
        if (all.items[i]->count > 1)
            VECTOR_PUSH(arena, &groups, *all.items[i]);
    return groups;
}
