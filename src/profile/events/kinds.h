/* Users' own kinds of region, as Lua predicates over the series. */
#ifndef WHET_PROFILE_EVENTS_KINDS_H
#define WHET_PROFILE_EVENTS_KINDS_H

#include "profile/events/recording.h"

typedef struct Kinds Kinds;

Kinds *kinds_new(Arena *arena);

/* From NAME=EXPRESSION, and from a file of calls kind(NAME, FUNCTION). Each returns a problem. */
const char *kinds_define(Kinds *kinds, const char *definition);
const char *kinds_load(Kinds *kinds, const char *path);

/* Replaces *kind, which is whet's own, by the first whose predicate holds. Returns a problem. */
const char *kinds_match(Kinds *kinds, const Recording *recording, const Stretch *stretch,
                        const char *symbol, const char **kind);

#endif
