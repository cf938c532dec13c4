/* Of each run of frames in libraries only the outermost is kept, which is the one that the user
 * called. Those that start the program or a thread are left out. */
#include "profile/hot/call_path.h"

#include "profile/bounds/library.h"

static const char *name_of(Arena *arena, const Frame *frame)
{
    return frame->name ? frame->name
                       : arena_printf(arena, "[%s]", frame->module ? frame->module : "unknown");
}

/* What was inlined from a system header counts as the user's own instructions. */
static void find_cause(Arena *arena, const HotStack *stack, int own, CallPath *path)
{
    const Frame *frames = stack->frames.items;
    path->stall = stack->stall;
    path->fault_share = stack->fault_share;
    if (own == 0)
        return;
    int telling = 0;
    const Cause cause = library_cause(frames, own, &telling);
    const bool is_linked_in = own < stack->frames.count && frames[0].file &&
                              g_strcmp0(frames[0].module, frames[own].module) == 0;
    if (cause != CAUSE_UNKNOWN)
        path->stall.cause = cause;
    else if (!is_linked_in && path->stall.cause != CAUSE_COPYING)
        path->stall.cause = CAUSE_LIBRARY;
    if (cause == CAUSE_IO || cause == CAUSE_ALLOCATION)
        path->fault_share = 0;
    if (cause == CAUSE_UNKNOWN)
        telling = own < stack->frames.count ? own - 1 : 0;
    if (path->stall.cause >= CAUSE_COPYING)
        path->library = name_of(arena, &frames[telling]);
}

CallPath call_path_of(Arena *arena, const HotStack *stack, const char *const *paths)
{
    const Frame *frames = stack->frames.items;
    CallPath path = {.share = stack->share};
    int own = stack->frames.count; /* the innermost frame of the user's */
    for (int i = 0; i < stack->frames.count; i++)
        if (paths[i]) {
            own = MIN(own, i);
            VECTOR_PUSH(arena, &path.lines, (HotLine){paths[i], frames[i].line, frames[i].name});
        }
    for (int i = stack->frames.count - 1; i >= 0; i--)
        if (paths[i] || (i + 1 < stack->frames.count && paths[i + 1]) ||
            (i == 0 && path.lines.count == 0))
            VECTOR_PUSH(arena, &path.routines, name_of(arena, &frames[i]));
    find_cause(arena, stack, own, &path);
    return path;
}
