/* One nest's search on a page: its progress, each parameter's effect, and every trial. */
#ifndef WHET_REPORT_SEARCH_CHART_H
#define WHET_REPORT_SEARCH_CHART_H

#include "tune/tune.h"

/* The nest has one trial or more. */
void search_chart_add(Arena *arena, const NestResult *nest, GString *page);

#endif
