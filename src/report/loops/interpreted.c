/* Asks MATLAB's passes about a loop. */
#include "report/loops/interpreted.h"

#include "report/loops/parallelism.h"

InterpretedLoop interpreted_loop_examine(const PassContext *context, const Site *loop)
{
    return (InterpretedLoop){.no_vectors = parallelism_ask_pass(context, loop, "vectorize-array"),
                             .no_compiling = parallelism_ask_pass(context, loop, "compile"),
                             .may_grow = !parallelism_ask_pass(context, loop, "preallocate"),
                             .repeats_work = !parallelism_ask_pass(context, loop, "hoist-array")};
}

StringList interpreted_loop_wastes(Arena *arena, const InterpretedLoop *loop)
{
    StringList wastes = {0};
    if (loop->may_grow)
        VECTOR_PUSH(arena, &wastes,
                    "an array may grow in it, and is then copied each time; `preallocate` makes "
                    "room once");
    if (loop->repeats_work)
        VECTOR_PUSH(arena, &wastes,
                    "it computes something that no iteration changes; `hoist` moves that out");
    return wastes;
}
