/* Rehearsals: many pieces of recipe tried on one nest, each from any earlier result. They share one
 * Lua state, and a pass that has been applied to a draft is not applied to it again. */
#ifndef WHET_RECIPE_REHEARSAL_H
#define WHET_RECIPE_REHEARSAL_H

#include "recipe/recipe.h"

typedef struct Rehearsal Rehearsal;

/* The nest as some passes have left it. */
typedef struct {
    Unit *unit;        /* a fork, which must not be changed */
    int handle;        /* finds the nest in it */
    GHashTable *steps; /* the rehearsal's: what each call of a pass made of it */
} Draft;

typedef struct {
    const Draft *draft; /* NULL if the steps failed */
    const char *fault;  /* how they failed, unless by a refusal or a constraint; else NULL */
    PassLog log;
    int applications; /* how many calls of passes were new to their drafts */
} Rehearsed;

/* It and all its results live as long as the arena. The unit does not change. */
Rehearsal *rehearsal_new(Arena *arena, const PassContext *context, const Unit *unit, int handle);

/* The nest as it was given. */
const Draft *rehearsal_start(const Rehearsal *rehearsal);

/* Runs Lua text, in which `nest` is the draft's handle and each parameter has its default. */
Rehearsed rehearsal_run(Rehearsal *rehearsal, const Draft *from, const char *steps);

#endif
