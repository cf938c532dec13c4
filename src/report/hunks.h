/* The parts of a patch that can be taken or left, each with its gain and its length. */
#ifndef WHET_REPORT_HUNKS_H
#define WHET_REPORT_HUNKS_H

#include "report/report.h"

/* Lists them in the report by their gain, once its changes are known. Returns a problem. */
const char *report_find_hunks(Report *report);

/* The path of a hunk's own patch, in the results folder. */
const char *report_hunk_path(Arena *arena, const Report *report, const ReportHunk *hunk);

/* The first `most` of them. */
void report_print_hunks(const Report *report, int most, FILE *out);
json_t *report_hunks_json(const Report *report);

#endif
