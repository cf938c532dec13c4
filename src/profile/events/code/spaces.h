/* The address spaces of the profiled processes: what code lies at a sampled address. */
#ifndef WHET_PROFILE_EVENTS_CODE_SPACES_H
#define WHET_PROFILE_EVENTS_CODE_SPACES_H

#include "profile/events/code/mix.h"
#include "profile/events/ring.h"

typedef struct {
    Mix mix;
    uint32_t symbol; /* its number in the recording */
} Place;

typedef struct Spaces Spaces;

Spaces *spaces_new(Arena *arena, Recording *recording);

/* Follows a fork, an exec, an exit or a new mapping, and ignores other records. */
void spaces_update(Spaces *spaces, const RingRecord *record);

Place spaces_find(Spaces *spaces, const RingRecord *sample);

#endif
