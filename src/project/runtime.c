/* Whet's own code that runs on the user's machine, in or beside the user's program. */
#include "project/runtime.h"

#include "base/background.h"
#include "base/files.h"
#include "project/command_lines.h"

static const struct {
    const char *suffix, *flags[RUNTIME_MAX_FLAGS];
} kinds[] = {
    [RUNTIME_OBJECT] = {".o", {"-fPIC", "-c"}},
    [RUNTIME_LIBRARY] = {".so", {"-fPIC", "-shared", "-pthread", "-ldl", "-lrt"}},
    [RUNTIME_PROGRAM] = {".run", {NULL}},
};

const char *runtime_write(Arena *arena, const EmbeddedFile *files, size_t count, const char *folder)
{
    const char *problem = NULL;
    for (size_t i = 0; i < count && !problem; i++)
        problem = file_write(arena, path_join(arena, folder, files[i].name), files[i].text, -1);
    return problem;
}

static void add_flags(Arena *arena, Command *command, const char *const *flags)
{
    for (int i = 0; i < RUNTIME_MAX_FLAGS && flags[i]; i++)
        VECTOR_PUSH(arena, &command->arguments, flags[i]);
}

const char *runtime_build(Arena *arena, const Runtime *runtime, const char *folder,
                          StringList *built)
{
    const char *problem = runtime_write(arena, runtime->files, runtime->count, folder);
    VECTOR(Background *) compiles = {0};
    for (size_t i = 0; i < runtime->count && !problem; i++) {
        const char *source = path_join(arena, folder, runtime->files[i].name);
        if (!file_is_compiled(source))
            continue;
        const char *result = arena_printf(arena, "%s%s", source, kinds[runtime->kind].suffix);
        Command command = process_command(arena, "cc", "-O1", source, "-o", result, NULL);
        add_flags(arena, &command, kinds[runtime->kind].flags);
        add_flags(arena, &command, runtime->flags);
        VECTOR_PUSH(arena, &compiles, background_start(arena, &command));
        if (built)
            VECTOR_PUSH(arena, built, result);
    }
    for (int i = 0; i < compiles.count; i++) {
        const char *failure = background_finish(compiles.items[i], NULL);
        problem = problem ? problem : failure;
    }
    return problem;
}
