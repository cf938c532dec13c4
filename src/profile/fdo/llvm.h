/* LLVM's sample profile, in its text form. */
#ifndef WHET_PROFILE_FDO_LLVM_H
#define WHET_PROFILE_FDO_LLVM_H

#include "profile/fdo/machine.h"

/* From the counts of the blocks, or if `is_raw` from each instruction's own samples. Empty if no
 * routine has line tables. */
GString *llvm_profile(Arena *arena, const MachineRoutines *routines, bool is_raw);

#endif
