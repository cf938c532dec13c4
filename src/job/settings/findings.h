/* What a job finds besides its patch: build settings, and what opt-ins would gain. */
#ifndef WHET_JOB_SETTINGS_FINDINGS_H
#define WHET_JOB_SETTINGS_FINDINGS_H

#include "project/stream.h"
#include "tune/tune.h"

typedef struct {
    const char *name;
    StringList flags;       /* for every compile and link, after the user's own */
    StringList environment; /* for every run */
    const char *cost;       /* what the user gives up for it */
} BuildSetting;

typedef struct {
    StringList names;
    double ratio;        /* over the patch alone, from a few runs */
    const char *failure; /* why it has no ratio; else NULL */
} SettingsTrial;

/* Text for the user to put into their build. */
typedef struct {
    const char *file;  /* NULL for a command, or for flags whose place whet could not find */
    const char *where; /* "Add to the end of Makefile" */
    StringList lines;
} BuildEdit;

typedef VECTOR(BuildEdit) BuildEdits;

typedef struct {
    VECTOR(BuildSetting) kept;
    StringList flags, environment; /* of all of those */
    BuildEdits edits;
    Speedup together; /* of the patch and the settings, over the original */
    Deviation moved;  /* the output, where the compiler fuses other operations than before */
    VECTOR(SettingsTrial) trials;
    const char *why_none; /* if there are none, unless no search was asked for */
} BuildSettings;

typedef struct {
    const char *option;
    Speedup speedup;           /* over the patch alone */
    double largest_difference; /* of a number in the output, relative to the original's */
} Offer;

typedef VECTOR(Offer) Offers;

#endif
