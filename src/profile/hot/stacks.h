/* Having a program record its call stacks, with runtime/profile/sampler.c. */
#ifndef WHET_PROFILE_HOT_STACKS_H
#define WHET_PROFILE_HOT_STACKS_H

#include "project/project.h"
#include "sampler_format.h"

/* Makes the folder, and adds what has a run write its stacks there. Returns a problem. */
const char *stacks_request(Arena *arena, Project *project, const char *folder,
                           StringList *environment);

#endif
