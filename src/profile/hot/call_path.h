/* A sampled stack in the user's terms. */
#ifndef WHET_PROFILE_HOT_CALL_PATH_H
#define WHET_PROFILE_HOT_CALL_PATH_H

#include "profile/hot/hot.h"
#include "profile/hot/inclusive.h"

/* `paths` has for each frame the path of the user's file that it is in, or NULL. */
CallPath call_path_of(Arena *arena, const HotStack *stack, const char *const *paths);

#endif
