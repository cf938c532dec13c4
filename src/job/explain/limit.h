/* How much work the hot nests do, by their trip counts, and how fast this machine could do it. */
#ifndef WHET_JOB_EXPLAIN_LIMIT_H
#define WHET_JOB_EXPLAIN_LIMIT_H

#include "job/survey.h"

/* Sets the work of each nest whose loops were all counted and that calls nothing, and the peaks. */
void limit_measure(Arena *arena, Project *project, Survey *survey);

#endif
