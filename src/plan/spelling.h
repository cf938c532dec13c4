/* Pieces of recipe as text, with the defaults that suit a nest and this machine filled in. */
#ifndef WHET_PLAN_SPELLING_H
#define WHET_PLAN_SPELLING_H

#include "plan/strategy.h"
#include "profile/bounds/machine.h"
#include "rewrite/pass.h"

/* What is the same for all nests. */
typedef struct {
    const PassContext *context;
    Caches caches;
    NestStrategies all;
} Repertoire;

const char *spelling_of(Arena *arena, const Repertoire *repertoire, const NestStrategy *piece,
                        const Traits *traits);

/* The helpers that some steps call. */
const char *spelling_of_helpers(Arena *arena, const Repertoire *repertoire, const char *steps);

/* The step that guards a whole nest, and leaves small calls to the original. */
const char *spelling_of_guard(Arena *arena, const Traits *traits);

#endif
