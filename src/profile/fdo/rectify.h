/* Finding and repairing the errors that sampling leaves in a profile. docs/fdo.md defines them. */
#ifndef WHET_PROFILE_FDO_RECTIFY_H
#define WHET_PROFILE_FDO_RECTIFY_H

#include "profile/fdo/groups.h"

typedef struct {
    bool zero_count, inconsistency, misranking;
} Repairs;

#define ALL_REPAIRS ((Repairs){true, true, true})

typedef struct {
    int zero_count, inconsistent, misranked;
} FlowErrors;

/* Returns what is wrong or in doubt, as far as the profile itself shows, whether it is repaired or
 * not. After the repair of inconsistency, flow is conserved and no count is impossible. A profile
 * that is exact and consistent does not change. */
FlowErrors rectify(const Flows *flows, const CounterGroups *groups, Repairs repairs);

#endif
