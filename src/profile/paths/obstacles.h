/* What each language hides from the IL, as far as it bears on control flow. */
#ifndef WHET_PROFILE_PATHS_OBSTACLES_H
#define WHET_PROFILE_PATHS_OBSTACLES_H

#include "profile/paths/cfg/cfg.h"

typedef struct {
    bool has_threads;    /* the build obeys OpenMP directives */
    const char *reason;  /* why the routine's paths cannot be counted; else NULL */
    IntList unsplit;     /* as a graph's */
    int conditions;      /* how many #if are open among the directives that were dropped */
    int most_conditions; /* the most that were open after any statement */
} Obstacles;

/* Each returns the graph of a routine that was read literally; it is void if there is a reason. */
Cfg *obstacles_c_graph(const Unit *unit, const Routine *routine, Obstacles *obstacles);
Cfg *obstacles_fortran_graph(const Unit *unit, const Routine *routine, Obstacles *obstacles);

static inline void obstacles_add(Obstacles *obstacles, const Unit *unit, Span span,
                                 const char *what)
{
    if (!obstacles->reason)
        obstacles->reason = arena_printf(unit->arena, "line %d %s", span_line(span), what);
}

#endif
