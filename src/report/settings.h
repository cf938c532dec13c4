/* Build settings and offers, for the terminal, as JSON and on the page. */
#ifndef WHET_REPORT_SETTINGS_H
#define WHET_REPORT_SETTINGS_H

#include "job/job.h"

#include <jansson.h>
#include <stdio.h>

/* Each prints nothing if it has nothing to say. */
void report_settings_text(Arena *arena, const Job *job, FILE *out);
void report_settings_section(Arena *arena, const Job *job, GString *page);

/* Adds to result.json, which has its `build` already. */
void report_settings_json(const Job *job, json_t *result);

#endif
