/* A recording as a file. */
#ifndef WHET_PROFILE_EVENTS_SAVED_H
#define WHET_PROFILE_EVENTS_SAVED_H

#include "profile/events/recording.h"

/* Returns a problem, or NULL. */
const char *recording_save(Arena *arena, const Recording *recording, const char *path);

/* Returns NULL, with the cause in *problem, unless the file is a whole recording of this version.
 */
Recording *recording_load(Arena *arena, const char *path, const char **problem);

#endif
