/* Why a loop of MATLAB is slow, and which passes would help it. */
#ifndef WHET_REPORT_LOOPS_INTERPRETED_H
#define WHET_REPORT_LOOPS_INTERPRETED_H

#include "rewrite/pass.h"

/* Each answer is that of the pass itself. */
typedef struct {
    const Refusal *no_vectors, *no_compiling; /* NULL where the pass would fire */
    bool may_grow, repeats_work;
} InterpretedLoop;

InterpretedLoop interpreted_loop_examine(const PassContext *context, const Site *loop);

/* What it does needlessly, with the pass that ends it: a sentence each. */
StringList interpreted_loop_wastes(Arena *arena, const InterpretedLoop *loop);

#endif
