/* What a job found and did, for the terminal, as JSON, as a page and as files. */
#ifndef WHET_REPORT_REPORT_H
#define WHET_REPORT_REPORT_H

#include "base/formats.h"
#include "job/fdo.h"
#include "job/job.h"

#include <jansson.h>
#include <stdio.h>

enum { REPORT_VERSION = RESULT_VERSION };

typedef struct {
    const ProjectFile *file;
    const char *before, *after; /* a new file has no `before` */
    const char *patch;
    bool is_runtime; /* whet's own code, the same for all programs */
} Change;

/* One region's part of the patch. */
typedef struct {
    const char *name, *file;
    int line, last_line; /* in the original */
    const char *patch;   /* of it alone */
    int lines_added;
    double speedup, saved; /* of the region, and the share of the program's time; 0 if not timed */
} ReportHunk;

typedef struct {
    Arena *arena;
    const Job *job;
    const char *folder;
    const char *obstacle; /* if `folder` is not the one that was asked for: what was in the way */
    VECTOR(Change) changes;
    VECTOR(ReportHunk) hunks;
    StringList commands;  /* that build what is new, in the patched tree */
    bool is_in_place;     /* the user's own files now hold the changes */
    const FdoResult *fdo; /* of the changed program; may be NULL */
} Report;

/* Functions that return a string return a problem, or NULL. */

/* Before the job starts: makes sure that results can go into the folder and destroy nothing. */
const char *report_claim_folder(Arena *arena, const char *folder, const StringList *sources);

const char *report_open(Report *report, const Job *job, const char *folder);

/* Changes the user's files: all of them, or none. */
const char *report_write_in_place(Report *report);

/* Writes src/, changes.patch, recipe.lua, report.html and result.json: all of them, or none. If a
 * file of the user's has come in their way, they go into a new folder instead. */
const char *report_save(Report *report);

void report_print(const Report *report, FILE *out);
json_t *report_json(const Report *report);
const char *report_html(const Report *report);

/* Remarks on the hottest nests that were left as they are. */
void report_remarks(const Job *job, Diag *diag);

/* Pieces for other reports. A speedup that was not timed is null. */
void report_print_item(FILE *out, const char *lead, const char *text); /* wrapped, and indented */
void report_print_list(FILE *out, const char *heading, const StringList *items);
json_t *report_texts_json(const StringList *list);
json_t *report_speedup_json(const Speedup *speedup);

/* The survey alone. */
void report_print_survey(Arena *arena, const Survey *survey, FILE *out);
json_t *report_survey_json(Arena *arena, const Survey *survey);
const char *report_survey_html(Arena *arena, const Job *job);

#endif
