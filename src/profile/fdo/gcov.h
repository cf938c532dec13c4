/* gcc's files: the flow graphs of a compiled file (.gcno) and their counts (.gcda). Functions that
 * return a string return a problem, which does not name the file, or NULL. */
#ifndef WHET_PROFILE_FDO_GCOV_H
#define WHET_PROFILE_FDO_GCOV_H

#include "profile/fdo/flow.h"

enum { GCOV_OLDEST = 11, GCOV_NEWEST = 15 };

/* The two checksums tell a routine from others, and from its own past. */
typedef struct {
    uint32_t ident, line_checksum, graph_checksum;
} GcovKey;

typedef struct {
    GcovKey key;
    const char *name, *file;
    uint32_t line;
    Flow flow;
} GcovRoutine;

typedef struct {
    const char *name; /* of its .gcda, below the profile's folder */
    uint32_t version, stamp;
    VECTOR(GcovRoutine) routines;
} GcovUnit;

typedef struct {
    GcovKey key;
    int64_t *counts;
    int count;
    const char *values; /* its other records, as they are stored */
    size_t values_size;
} GcovRecord;

typedef struct {
    uint32_t version, stamp, runs;
    VECTOR(GcovRecord) records;
} GcovCounts;

const char *gcov_read_notes(Arena *arena, const char *bytes, size_t size, GcovUnit *unit);

/* The records point into the bytes. */
const char *gcov_read_counts(Arena *arena, const char *bytes, size_t size, GcovCounts *counts);

/* The record of each routine, NULL where there is none that fits. */
const GcovRecord **gcov_match(Arena *arena, const GcovUnit *unit, const GcovCounts *counts);

/* Adds the counts, `weight` times, to those of a routine that the record fits. */
void gcov_add(GcovRoutine *routine, const GcovRecord *record, int weight);

/* The unit's .gcda. `hot_count` is the whole program's. Routines whose counts are those of `old`,
 * which may be NULL, keep their value profiles. */
GString *gcov_write_counts(Arena *arena, const GcovUnit *unit, double hot_count,
                           const GcovCounts *old);

/* Makes the counts fit a compile in which paths that started with `from` start with `to`. */
void gcov_respell(Arena *arena, GcovUnit *unit, const char *from, const char *to);

#endif
