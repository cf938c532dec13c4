/* profile.json, which says what a folder's profile was made from. clang takes a stale profile
 * without a warning, so this is the only way to tell. */
#ifndef WHET_PROFILE_FDO_MANIFEST_H
#define WHET_PROFILE_FDO_MANIFEST_H

#include "profile/fdo/feedback.h"

#define MANIFEST_NAME "profile.json"
#define SAMPLES_NAME "samples.prof" /* clang's profile */

/* Lets gcc use a profile whose sources have moved, with a warning. */
#define MOVABLE_SOURCES "-Wno-error=coverage-mismatch"

/* The manifest of the last profile, with the flags that use it. */
const char *manifest_text(const Feedback *feedback, const char *folder, const StringList *flags);

/* The folder's manifest and the files that it lists; none if it has no manifest. */
StringList manifest_files(Arena *arena, const char *folder);

/* Whether the profile is whole and its sources are as they were. If so, appends its flags; else
 * returns a problem. */
const char *manifest_verify(Arena *arena, const char *folder, StringList *flags);

#endif
