/* The pieces of recipe that the planner can combine; strategies/nests.lua.in describes them. */
#ifndef WHET_PLAN_STRATEGY_H
#define WHET_PLAN_STRATEGY_H

#include "plan/traits.h"

/* A strategy ends a plan, and moves clear the way for it. */
typedef struct {
    const char *name;      /* a helper's ends with its opening parenthesis */
    unsigned needs, shuns; /* of Trait */
    StringList reasons;    /* a move's: refusal codes and traits, any of which suggests it */
    const char *text;
    const char *before; /* the piece that it ranks above; may be NULL */
    bool is_last;       /* it ranks below all that are not */
    bool settles;       /* a strategy: the nest is no longer TRAIT_OPEN once this is offered.
                           A move: every plan starts with it if it fires */
    bool pays;          /* a move whose result may be faster as it is */
    bool seeks_vectors; /* a strategy that gains only if the compiler vectorizes its result */
    bool leads;    /* the first such strategy comes first where the model sees the whole nest */
    bool is_cheap; /* to try: it needs the model, but generates no loops from it */
} NestStrategy;

typedef VECTOR(NestStrategy) NestStrategyList;

/* Strategies and moves are in the order of their rank. */
typedef struct {
    NestStrategyList helpers, strategies, moves;
} NestStrategies;

NestStrategies strategy_load(Arena *arena);

/* The text of the helpers that some steps call, directly or not. */
GString *strategy_helpers(Arena *arena, const NestStrategies *all, const char *steps);

#endif
