/* Builds the MEX functions of a version of a MATLAB program. */
#ifndef WHET_PROJECT_MEX_H
#define WHET_PROJECT_MEX_H

#include "project/internal.h"

/* As project_put_version, with each MEX file where the user's build would put it. */
const char *mex_put_version(Project *project, const Built *built);

#endif
