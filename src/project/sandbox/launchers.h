/* Programs that hand work to another machine or to a daemon, where no confinement reaches it. */
#ifndef WHET_PROJECT_SANDBOX_LAUNCHERS_H
#define WHET_PROJECT_SANDBOX_LAUNCHERS_H

#include "base/arena.h"

/* By a program's path or name. */
bool launcher_escapes(const char *program);

/* How a shell command would start processes out of reach, as far as its own words and the batch
 * system's variables show: "`srun` starts processes that ...". NULL if they show nothing. */
const char *launcher_find_escape(Arena *arena, const char *command);

/* Whether a shell command names a launcher of MPI ranks. */
bool launcher_starts_ranks(const char *command);

/* The same wording, for a program for which launcher_escapes holds. */
const char *launcher_describe(Arena *arena, const char *program);

#endif
