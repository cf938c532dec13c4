/* profile.json, which says what a folder's profile was made from. clang takes a stale profile
 * without a word, so this is the only way to tell. Functions return a problem, or NULL. */
#ifndef WHET_PROFILE_FDO_MANIFEST_H
#define WHET_PROFILE_FDO_MANIFEST_H

#include "profile/fdo/feedback.h"

/* After the profile has been written to the folder, with the flags that use it. */
const char *manifest_write(const Feedback *feedback, const char *folder, const StringList *flags);

/* Whether the profile is whole and its sources are as they were. If so, appends its flags. */
const char *manifest_verify(Arena *arena, const char *folder, StringList *flags);

#endif
