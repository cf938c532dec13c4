/* The roofline on a page. */
#ifndef WHET_REPORT_ROOFLINE_H
#define WHET_REPORT_ROOFLINE_H

#include "tune/tune.h"

/* Adds nothing if no peaks were measured. */
void roofline_add(Arena *arena, const TuneResult *result, GString *page);

#endif
