/* Reading the program's source files, each only once. */
#ifndef WHET_JOB_UNITS_H
#define WHET_JOB_UNITS_H

#include "project/project.h"
#include "recipe/recipe.h"

/* The file's unit, which is read and appended unless `units` has it. Returns NULL after a warning
 * if the file cannot be read. */
Unit *units_read(Arena *arena, const Project *project, UnitList *units, const ProjectFile *file,
                 Diag *diag);

/* The same, with another text in the file's place unless that is NULL. */
Unit *units_read_text(Arena *arena, const Project *project, UnitList *units,
                      const ProjectFile *file, const char *instead, Diag *diag);

#endif
