/* Preloading a library of whet's into the user's build or program. */
#include "project/internal.h"

#include "base/files.h"
#include "project/runtime.h"

#include <string.h>

const char *project_preload(Arena *arena, Project *project, const EmbeddedFile *source,
                            StringList *environment)
{
    const char *path = path_join(arena, project->scratch, source->name);
    const char *library = arena_printf(arena, "%s.so", path);
    if (strpbrk(library, " :"))
        return arena_printf(arena,
                            "libraries cannot be preloaded from %s, which has a space or a colon "
                            "in it; set TMPDIR to another folder",
                            project->scratch);
    if (!g_file_test(library, G_FILE_TEST_EXISTS)) {
        const Runtime runtime = {.files = source, .count = 1, .kind = RUNTIME_LIBRARY};
        const char *problem = runtime_build(arena, &runtime, project->scratch, NULL);
        if (problem)
            return problem;
    }
    const char *others = g_getenv("LD_PRELOAD"), *sanitizer = g_getenv("ASAN_OPTIONS");
    for (int i = 0; i < environment->count; i++)
        if (g_str_has_prefix(environment->items[i], "LD_PRELOAD="))
            others = environment->items[i] + strlen("LD_PRELOAD=");
    VECTOR_PUSH(arena, environment,
                arena_printf(arena, "LD_PRELOAD=%s %s", library, others ? others : ""));
    VECTOR_PUSH(arena, environment,
                arena_printf(arena, "ASAN_OPTIONS=%s:verify_asan_link_order=0",
                             sanitizer ? sanitizer : ""));
    return NULL;
}
