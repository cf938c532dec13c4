/* Running fewer time steps of a long nest, so that more variants can be ranked in the same time. */
#ifndef WHET_TUNE_REPLAY_SHORTEN_H
#define WHET_TUNE_REPLAY_SHORTEN_H

#include "replay_format.h"
#include "tune/replay/interface.h"

typedef struct {
    const Expr *steps; /* a variable, constant or macro that only a time loop's limit names; NULL if
                          the nest cannot be shortened */
    int64_t value;     /* what it becomes */
} Shortening;

/* `slots` are those of the call, which took `seconds`. */
Shortening shorten_find(const Site *site, const Interface *interface, const Slot *slots,
                        double seconds);

/* Shortens the nest, or any rewritten form of it. */
Site shorten_apply(const Site *site, const Shortening *shortening);

#endif
