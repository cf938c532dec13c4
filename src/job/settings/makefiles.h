/* Finding the variables through which a makefile passes flags to its compilers. */
#ifndef WHET_JOB_SETTINGS_MAKEFILES_H
#define WHET_JOB_SETTINGS_MAKEFILES_H

#include "project/project.h"

typedef struct {
    const char *name;
    const char *file; /* the makefile, from the current folder */
    bool is_at_top;   /* make reads it in the current folder */
} MakeVariable;

typedef VECTOR(MakeVariable) MakeVariables;

/* Variables of which one is in every compile and link command; with `follows_level`, after any -O
 * there. None if some command has none. */
MakeVariables makefiles_find_variables(Arena *arena, Project *project, bool follows_level);

#endif
