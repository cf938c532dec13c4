/* Finding the first of a series of rewrites that changes what a program does. */
#ifndef WHET_JOB_BISECT_H
#define WHET_JOB_BISECT_H

#include "project/project.h"

typedef struct {
    const char *error; /* why the original could not be built or run; else NULL */
    int first;         /* the first text that differs or fails; -1 if the last one does not */
    const char *difference;
    bool is_informative; /* the program's output holds numbers */
} Bisection;

/* Builds and runs the program with each of a few of `texts` in place of the file at `path`, all
 * without fused arithmetic. It assumes that once a text differs, all later ones do. */
Bisection bisect_texts(Arena *arena, const ProjectSpec *spec, const char *path,
                       const StringList *texts, Diag *diag);

/* Likewise for one version against another. */
Bisection bisect_pair(Arena *arena, Project *project, const Version *before, const Version *after);

/* How many times faster the second is, by the best of a few runs; 0 if one does not build. */
double bisect_speedup(Arena *arena, Project *project, const Version *before, const Version *after);

#endif
