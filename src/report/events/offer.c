/* The events and the series that a machine offers. */
#include "report/events/events.h"

void events_print_offer(const Events *events, bool has_hardware, FILE *stream)
{
    fprintf(stream,
            "This machine has %shardware counters, so the clock is %s.\n\nEvents, for -e:\n",
            has_hardware ? "" : "no ", has_hardware ? "instructions" : "task-clock");
    for (int i = 0; i < events->count; i++)
        fprintf(stream, "  %-18s %s\n", events->items[i].name, events->items[i].description);
    fputs("\nSeries in every recording:\n", stream);
    for (int series = SERIES_CPU; series < SERIES_CLOCK; series++)
        fprintf(stream, "  %-18s %s%s\n", derived_series[series].name,
                series_is_estimate(series) ? "estimate: " : "", derived_series[series].description);
}

json_t *events_offer_json(const Events *events, bool has_hardware)
{
    json_t *list = json_array();
    for (int i = 0; i < events->count; i++)
        json_array_append_new(list,
                              json_pack("{ss so}", "name", events->items[i].name, "description",
                                        json_text(events->items[i].description)));
    json_t *derived = json_array();
    for (int series = SERIES_CPU; series < SERIES_CLOCK; series++)
        json_array_append_new(derived, json_pack("{ss ss sb}", "name", derived_series[series].name,
                                                 "description", derived_series[series].description,
                                                 "estimate", series_is_estimate(series)));
    return json_pack("{si sb so so}", "version", 1, "hardware", has_hardware, "events", list,
                     "series", derived);
}
