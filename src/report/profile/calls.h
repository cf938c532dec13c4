/* Time by routine and the call tree: on the terminal, in JSON and as a flame graph. */
#ifndef WHET_REPORT_PROFILE_CALLS_H
#define WHET_REPORT_PROFILE_CALLS_H

#include "base/json.h"
#include "profile/hot/inclusive.h"

#include <stdio.h>

/* Each adds nothing if the paths name no routines. */
void calls_print(Arena *arena, const CallPaths *paths, FILE *out);
void calls_add_flame_graph(Arena *arena, const CallPaths *paths, GString *page);

/* Sets "routines" and "calls". */
void calls_add_json(Arena *arena, const CallPaths *paths, json_t *object);

#endif
