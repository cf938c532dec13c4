/* The program with the present winners in it. */
#ifndef WHET_TUNE_CONFIRM_ASSEMBLY_H
#define WHET_TUNE_CONFIRM_ASSEMBLY_H

#include "tune/whole.h"

typedef struct {
    SubjectList winners;
    Settings settings;
    StringList names;
    Rewrite rewrite;
    Version version;
    const Build *build;
    Likeness likeness; /* a failure to build is a difference too */
} Assembly;

/* Only the winners among the subjects, their settings and their names. */
Assembly assembly_plan(const Tuner *tuner, const SubjectList *subjects);

/* Also builds the program. Without a build, or with one that failed, its likeness says why. */
Assembly assembly_build(Tuner *tuner, const SubjectList *subjects);

/* Builds, runs and compares. The winners that spoil the results are dropped. */
Assembly assembly_sound(Tuner *tuner, const SubjectList *subjects);

/* Takes away a subject's winner. */
void assembly_drop(Subject *subject, const char *why);

/* The same, with the reason that `what` runs at a speedup that is too small. */
void assembly_drop_loser(Arena *arena, Subject *subject, const char *what, const Speedup *speedup);

#endif
