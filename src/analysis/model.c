/* The affine model of a nest. */
#include "analysis/model.h"

#include <isl/ctx.h>

struct Analysis {
    isl_ctx *isl;
};

static void release(void *isl)
{
    isl_ctx_free(isl);
}

Analysis *analysis_new(Arena *arena)
{
    Analysis *analysis = ARENA_NEW(arena, Analysis);
    analysis->isl = arena_defer(arena, isl_ctx_alloc(), release);
    return analysis;
}
