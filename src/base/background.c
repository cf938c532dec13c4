/* A command that runs beside the caller, watched by a thread of its own. */
#include "base/background.h"

struct Background {
    Arena *arena; /* the thread's own */
    Command command;
    GThread *thread;
    ProcessResult result;
};

static void *run_in_background(void *context)
{
    Background *background = context;
    background->result = process_run(background->arena, &background->command);
    return NULL;
}

static void free_arena(void *arena)
{
    arena_free(arena);
}

Background *background_start(Arena *arena, const Command *command)
{
    Background *background = ARENA_NEW(arena, Background);
    background->arena = arena_defer(arena, arena_new(), free_arena);
    background->command = *command;
    background->thread = g_thread_new("whet-child", run_in_background, background);
    return background;
}

const char *background_finish(Background *background, ProcessEnd *end)
{
    g_thread_join(background->thread);
    if (end)
        *end = background->result.end;
    if (process_succeeded(&background->result))
        return NULL;
    return process_describe_failure(background->arena, &background->command, &background->result);
}
