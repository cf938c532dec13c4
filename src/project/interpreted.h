/* Programs that are given as .m files. The first is run by Octave or MATLAB, under
 * runtime/matlab/whet_run.m. */
#ifndef WHET_PROJECT_INTERPRETED_H
#define WHET_PROJECT_INTERPRETED_H

#include "project/project.h"

/* A run's time leaves out the engine's start, so a limit on it needs this much more. */
enum { INTERPRETED_START_SECONDS = 10 };

bool interpreted_is(const ProjectSpec *spec);

/* Whether this program is MATLAB itself, and not Octave, which NULL stands for. */
bool interpreted_by_matlab(const char *engine);

typedef VECTOR(double) Seconds;

/* Of the build's last run: its time, and then four numbers for each node of the tree of nests, as
 * runtime/matlab/whet_run.m writes them. None if it did not come to an end. */
Seconds interpreted_seconds(Arena *arena, const Build *build);

/* Appends what the user of this version should know of the engines, a sentence each. */
void interpreted_add_caveats(Arena *arena, const ProjectSpec *spec, const Version *version,
                             StringList *caveats);

#endif
