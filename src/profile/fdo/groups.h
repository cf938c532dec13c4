/* Counters that exact profiles of other runs show to be equal, in one routine or in several. */
#ifndef WHET_PROFILE_FDO_GROUPS_H
#define WHET_PROFILE_FDO_GROUPS_H

#include "profile/fdo/flow.h"

/* A counter, by its routine's place in a Flows and its own among the arcs. */
typedef struct {
    int flow, arc;
} Counter;

typedef VECTOR(Counter) CounterGroup;
typedef VECTOR(CounterGroup) CounterGroups;

/* Takes `count` exact profiles of the same routines. Sets the arcs' usual counts, and returns the
 * groups of counters that were equal in every one. */
CounterGroups groups_learn(Arena *arena, const Flows *flows, const Flows *exact, int count);

/* The counters that differ from the first of their group. */
int groups_unequal(const Flows *flows, const CounterGroups *groups);

/* Makes the sampled counters of each group equal, which lowers their variance. */
void groups_pool(const Flows *flows, const CounterGroups *groups);

#endif
