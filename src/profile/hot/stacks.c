/* Having a program record its call stacks. */
#include "profile/hot/stacks.h"

#include "base/files.h"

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
        problem = file_write(arena, path_join(arena, project_scratch(project), format->name),
                             format->text, -1);
    return problem ? problem : project_preload(arena, project, sampler, environment);
}
