/* Estimates as a table and as JSON. Every speedup is over the original's serial time. */
#include "report/loops/forecast.h"

#include "base/json.h"

#include <math.h>
#include <string.h>

static const char *const origins[] = {
    [SIZE_GIVEN] = "given", [SIZE_FITTED] = "from trip counts", [SIZE_ASSUMED] = "assumed"};

typedef struct {
    double serial, time, speedup;
    double efficiency; /* NaN with unlimited processors */
} Row;

Forecast forecast_unit(Analysis *analysis, Unit *unit, Unit *rewritten, const Routine *only,
                       MachineModels machines, const SizeFacts *facts)
{
    Forecast forecast = {.machines = machines};
    for (int i = 0; i < unit->routines.count; i++) {
        Routine *routine = &unit->routines.items[i];
        if (only ? routine != only : stmt_loop_depth(routine->body) == 0)
            continue;
        RoutineForecast one = {.name = routine->symbol->name, .line = span_line(routine->span)};
        Sizes sizes = sizes_new(unit, facts);
        Site site = site_of_routine(unit, routine);
        one.before = estimate_routine(analysis, &site, &machines, &sizes);
        if (rewritten) {
            site = site_of_routine(rewritten, &rewritten->routines.items[i]);
            one.after = estimate_routine(analysis, &site, &machines, &sizes);
        }
        one.sizes = sizes.used;
        VECTOR_PUSH(unit->arena, &forecast.routines, one);
    }
    return forecast;
}

static bool uses(const Forecast *forecast, const char *name)
{
    for (int i = 0; i < forecast->routines.count; i++) {
        const SizeList *sizes = &forecast->routines.items[i].sizes;
        for (int k = 0; k < sizes->count; k++)
            if (strcmp(sizes->items[k].name, name) == 0)
                return true;
    }
    return false;
}

void forecast_warn_of_unused(const Forecast *forecast, const SizeFacts *facts, Diag *diag)
{
    for (int i = 0; i < facts->values.count; i++)
        if (!uses(forecast, facts->values.items[i].name))
            diag_warning(diag, NOWHERE, "no loop's bounds depend on '%s'",
                         facts->values.items[i].name);
}

static Row row_of(const MachineModel *machine, int count, const Estimate *original,
                  const Estimate *version)
{
    /* JSON has no infinity, and no division by zero is wanted. */
    double time = CLAMP(version->parallel[count], 1, 1e300);
    double speedup = CLAMP(original->serial, 1, 1e300) / time;
    double processors = machine->processors[count];
    double peak = processors * fmax(1, machine->vector_length / machine->vector_cost);
    return (Row){fmin(version->serial, 1e300), time, speedup,
                 isfinite(processors) ? CLAMP(version->serial, 1, 1e300) / time / peak : NAN};
}

static void write_row(GString *out, Row row)
{
    g_string_append_printf(out, " %9.3g %9.3g", row.serial, row.time);
    g_string_append_printf(out, row.speedup < 1e4 ? " %8.2f" : " %8.3g", row.speedup);
    if (isnan(row.efficiency))
        g_string_append_printf(out, " %10s", "-");
    else
        g_string_append_printf(out, " %9.0f%%", 100 * row.efficiency);
}

static void write_routine(GString *out, const MachineModels *machines, const RoutineForecast *one)
{
    g_string_append_printf(out, "%s, line %d: cycles for one call", one->name, one->line);
    for (int i = 0; i < one->sizes.count; i++) {
        const SizeValue *size = &one->sizes.items[i];
        g_string_append_printf(out, "%s%s = %.10g (%s)", i == 0 ? " with " : ", ", size->name,
                               size->value, origins[size->origin]);
    }
    const char *columns = "    serial  parallel  speedup efficiency";
    if (one->after)
        g_string_append_printf(out, "\n%39s%-40s%s", "", "as written", "after the passes");
    g_string_append_printf(out, "\n  %-22s %10s%s%s\n", "machine", "processors", columns,
                           one->after ? columns : "");
    for (int m = 0; m < machines->count; m++) {
        const MachineModel *machine = &machines->items[m];
        for (int count = 0; count < machine->counts; count++) {
            g_string_append_printf(out, "  %-22s ", machine->name);
            if (isfinite(machine->processors[count]))
                g_string_append_printf(out, "%10.0f", machine->processors[count]);
            else
                g_string_append_printf(out, "%10s", "unlimited");
            write_row(out, row_of(machine, count, &one->before[m], &one->before[m]));
            if (one->after)
                write_row(out, row_of(machine, count, &one->before[m], &one->after[m]));
            g_string_append_c(out, '\n');
        }
    }
}

void forecast_write_text(const Forecast *forecast, GString *out)
{
    if (forecast->routines.count == 0)
        g_string_append(out, "no loops\n");
    for (int i = 0; i < forecast->routines.count; i++) {
        g_string_append(out, i > 0 ? "\n" : "");
        write_routine(out, &forecast->machines, &forecast->routines.items[i]);
    }
}

static json_t *row_json(Row row)
{
    return json_pack("{sf sf sf so}", "serial_time", row.serial, "parallel_time", row.time,
                     "speedup", row.speedup, "efficiency",
                     isnan(row.efficiency) ? json_null() : json_real(row.efficiency));
}

static json_t *machines_json(const MachineModels *machines, const RoutineForecast *one)
{
    json_t *rows = json_array();
    for (int m = 0; m < machines->count; m++) {
        const MachineModel *machine = &machines->items[m];
        for (int count = 0; count < machine->counts; count++) {
            double processors = machine->processors[count];
            json_t *row = json_pack(
                "{ss so so}", "name", machine->name, "processors",
                isfinite(processors) ? json_integer((json_int_t)processors) : json_null(), "before",
                row_json(row_of(machine, count, &one->before[m], &one->before[m])));
            if (one->after)
                json_object_set_new(
                    row, "after",
                    row_json(row_of(machine, count, &one->before[m], &one->after[m])));
            json_array_append_new(rows, row);
        }
    }
    return rows;
}

json_t *forecast_json(const Forecast *forecast)
{
    json_t *routines = json_array();
    for (int i = 0; i < forecast->routines.count; i++) {
        const RoutineForecast *one = &forecast->routines.items[i];
        json_t *sizes = json_array();
        for (int k = 0; k < one->sizes.count; k++) {
            const SizeValue *size = &one->sizes.items[k];
            json_array_append_new(sizes,
                                  json_pack("{so sf ss}", "name", json_text(size->name), "value",
                                            size->value, "origin", origins[size->origin]));
        }
        json_array_append_new(routines, json_pack("{so si so so}", "name", json_text(one->name),
                                                  "line", one->line, "sizes", sizes, "machines",
                                                  machines_json(&forecast->machines, one)));
    }
    return routines;
}
