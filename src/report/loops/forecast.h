/* Estimates for a file's routines on several machines, before and after passes. */
#ifndef WHET_REPORT_LOOPS_FORECAST_H
#define WHET_REPORT_LOOPS_FORECAST_H

#include "model/estimate/estimate.h"

#include <jansson.h>

typedef struct {
    const char *name;
    int line;
    SizeList sizes;
    const Estimate *before, *after; /* one a machine; after is NULL without passes */
} RoutineForecast;

typedef struct {
    MachineModels machines;
    VECTOR(RoutineForecast) routines;
} Forecast;

/* For each routine that has a loop, or only for the named one. `rewritten` is a fork of the unit,
 * or NULL. */
Forecast forecast_unit(Analysis *analysis, Unit *unit, Unit *rewritten, const Routine *only,
                       MachineModels machines, const SizeFacts *facts);

/* Warns of each given size that no loop depends on, which is most likely misspelt. */
void forecast_warn_of_unused(const Forecast *forecast, const SizeFacts *facts, Diag *diag);

void forecast_write_text(const Forecast *forecast, GString *out);
json_t *forecast_json(const Forecast *forecast);

#endif
