/* The pass reference, made from the passes' table rows. */
#ifndef WHET_DRIVER_MANUAL_H
#define WHET_DRIVER_MANUAL_H

#include "driver/table.h"

/* Where a pass is offered, in words. */
const char *manual_reach(Reach reach);

/* Appends one pass's entry, for a terminal. */
void manual_entry(Arena *arena, const Pass *pass, GString *out);

/* Appends the whole page, in Markdown. */
void manual_page(Arena *arena, const PassList *passes, GString *out);

#endif
