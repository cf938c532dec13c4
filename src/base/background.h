/* A command that runs beside the caller. */
#ifndef WHET_BASE_BACKGROUND_H
#define WHET_BASE_BACKGROUND_H

#include "base/process.h"

typedef struct Background Background;

Background *background_start(Arena *arena, const Command *command);

/* Waits for it, which must happen once. Returns why it failed, or NULL. */
const char *background_finish(Background *background, ProcessEnd *end);

#endif
