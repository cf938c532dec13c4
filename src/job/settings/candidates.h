/* The settings that are worth trying on a program, and safe for it. */
#ifndef WHET_JOB_SETTINGS_CANDIDATES_H
#define WHET_JOB_SETTINGS_CANDIDATES_H

#include "job/settings/findings.h"
#include "job/survey.h"

/* Flags come in the order of how often they gain. */
typedef enum {
    SETTING_LEVEL,
    SETTING_LINK_TIME,
    SETTING_NATIVE,
    SETTING_MATH,
    SETTING_WIDE,
    SETTING_UNROLL,
    SETTING_FEEDBACK, /* its flags come with the profile */
    SETTING_KEEP_MEMORY,
    SETTING_HUGE_PAGES,
    SETTING_KINDS,
} SettingKind;

/* A bit for each SettingKind. */
typedef unsigned SettingSet;

#define SETTING(kind) (1U << (kind))
#define SETTINGS_OF_FLAGS (SETTING(SETTING_FEEDBACK) - 1)
#define SETTINGS_OF_RUNS (SETTING(SETTING_KEEP_MEMORY) | SETTING(SETTING_HUGE_PAGES))

typedef struct {
    BuildSetting settings[SETTING_KINDS];
    SettingSet offered;
    bool adds_fused_units; /* SETTING_NATIVE gives the compiler instructions that fuse */
    bool needs_native;     /* SETTING_WIDE does nothing without SETTING_NATIVE */
} Candidates;

/* `usage` is that of a run of the patched program. */
Candidates candidates_find(Arena *arena, Project *project, const Survey *survey,
                           const ProcessUsage *usage);

/* The share of the time that is in no counted loop, and so goes to branches and calls. */
double candidates_branch_share(const Survey *survey);

#endif
