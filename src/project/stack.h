/* Room on the stack for a Fortran program that is built with -fopenmp, which moves its large local
 * arrays there. */
#ifndef WHET_PROJECT_STACK_H
#define WHET_PROJECT_STACK_H

#include "project/project.h"

/* What each thread but the first gets, unless the user has set OMP_STACKSIZE. */
#define STACK_OF_A_THREAD "512M"

/* Whether the program is Fortran, in part, and runs with --threads. */
bool stack_is_at_risk(const Project *project);

/* If so, lifts the limit as far as is allowed, for all that whet starts from now on. */
void stack_make_room(const Project *project);

/* The present limit as `ulimit -s` takes it: KiB, or "unlimited". */
const char *stack_limit(Arena *arena);

#endif
