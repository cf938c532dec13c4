/* What feedback gained, and the study, for the terminal, as JSON and as a page. */
#ifndef WHET_REPORT_FDO_FDO_H
#define WHET_REPORT_FDO_FDO_H

#include "job/fdo.h"

#include <jansson.h>
#include <stdio.h>

void report_fdo_text(Arena *arena, const FdoResult *result, FILE *out);
json_t *report_fdo_json(const FdoResult *result);
json_t *report_fdo_flags_json(const StringList *flags);

/* Adds to a page. */
void report_fdo_section(Arena *arena, const FdoResult *result, GString *page);

void report_study_text(Arena *arena, const FdoStudy *study, FILE *out);
json_t *report_study_json(const FdoStudy *study);
const char *report_study_html(Arena *arena, const FdoStudy *study);

#endif
