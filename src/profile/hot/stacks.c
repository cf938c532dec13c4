/* Having a program record its call stacks. */
#include "profile/hot/stacks.h"

#include "base/files.h"
#include "project/runtime.h"

static const EmbeddedFile sampler[] = {
#include "hot_sampler.inc"
};

static const EmbeddedFile format[] = {
#include "hot_sampler_format.inc"
};

const char *stacks_request(Arena *arena, Project *project, const char *folder,
                           StringList *environment)
{
    VECTOR_PUSH(arena, environment, arena_printf(arena, "WHET_SAMPLES=%s", folder));
    const char *problem = folder_make(arena, folder);
    if (!problem)
        problem = runtime_write(arena, format, 1, project_scratch(project));
    return problem ? problem : project_preload(arena, project, sampler, environment);
}
