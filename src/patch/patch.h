/* A changed file in the form that users get: each region is a hunk, marked as marks.h describes.
 * Tuned code that needs a guard or is much longer goes into a routine of its own. */
#ifndef WHET_PATCH_PATCH_H
#define WHET_PATCH_PATCH_H

#include "driver/log.h"
#include "lang/language.h"

typedef struct {
    Span span; /* of the user's text */
    const PassLog *log;
    const char *name; /* for its hunk; NULL leaves that to whet */
} PatchRegion;

typedef VECTOR(PatchRegion) PatchRegions;

typedef struct {
    const char *path;           /* where the user has the file */
    const ReadOptions *reading; /* how it is compiled */
    StringList others;          /* where the user has the program's other files */
    const char *options;        /* that say how to build and run it from here; may be NULL */
    const PassLog *log;         /* of the changes outside the regions; may be NULL */
    bool stays_in_place;        /* no code is moved */
} PatchOrigin;

typedef struct {
    const char *name;
    Span span;                /* of the user's text */
    const char *why_in_place; /* if it was to be moved; else NULL */
    bool is_outlined;
} PatchHunk;

typedef struct {
    const char *text;
    VECTOR(PatchHunk) hunks; /* none if the changes lie in code that is marked already */
} Patch;

/* The unit must have passed the output check. */
Patch patch_write(Arena *arena, const Unit *unit, const PatchRegions *regions,
                  const PatchOrigin *origin);

#endif
