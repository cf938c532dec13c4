/* Room on the stack for Fortran under -fopenmp.
 *
 * -fmax-stack-var-size would keep the arrays off the stack instead, but threads would then share
 * the local arrays of the routines that they call. */
#include "project/stack.h"

#include "project/command_lines.h"

#include <sys/resource.h>

bool stack_is_at_risk(const Project *project)
{
    const ProjectFiles *files = project_files(project);
    for (int i = 0; i < files->count && project_spec(project)->threads > 0; i++)
        if (file_kind(files->items[i].path) == FILE_FORTRAN)
            return true;
    return false;
}

void stack_make_room(const Project *project)
{
    struct rlimit limit;
    if (!stack_is_at_risk(project) || getrlimit(RLIMIT_STACK, &limit) != 0)
        return;
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_STACK, &limit);
    g_setenv("OMP_STACKSIZE", STACK_OF_A_THREAD, FALSE);
}

const char *stack_limit(Arena *arena)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_STACK, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return "unlimited";
    return arena_printf(arena, "%llu", (unsigned long long)limit.rlim_cur / 1024);
}
