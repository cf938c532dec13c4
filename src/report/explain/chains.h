/* What `whet explain` shows. */
#ifndef WHET_REPORT_CHAINS_H
#define WHET_REPORT_CHAINS_H

#include "matlab/engine/explain.h"
#include "report/explain/ranking.h"

#include <stdio.h>

typedef struct {
    const EngineModel *model;
    Explanation explanation;
    bool was_checked;
    bool shows_both_trees;
    Clocking clocking; /* all zeroes if the file was not timed */
    Ranking ranking;
} ChainReport;

/* The explained statements, the longest first. */
Explanation chains_ranked(Arena *arena, const ChainReport *report);

void chains_print(Arena *arena, const ChainReport *report, FILE *out);
/* One line on what --check found. */
const char *chains_describe_check(Arena *arena, const Explained *explained);

/* `path` is that of the file explained. */
const char *chains_page(Arena *arena, const ChainReport *report, const char *path);

json_t *chains_json(Arena *arena, const ChainReport *report);

#endif
