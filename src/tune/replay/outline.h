/* Outlining: the source of a program that runs one nest on a saved call. */
#ifndef WHET_TUNE_REPLAY_OUTLINE_H
#define WHET_TUNE_REPLAY_OUTLINE_H

#include "lang/language.h"
#include "tune/replay/interface.h"

/* A nest that is to become a program of its own. */
typedef struct {
    const Site *original;
    const Interface *interface;
    const Slot *slots;    /* of a saved call. DATA_CONSTANT holds for every call */
    const char *includer; /* of a header: the text of the file that includes it; else NULL */
    Site variant;         /* the nest to put there, in a unit that may be modified */
} Outline;

/* Ends the part of a replay's source that is worth compiling ahead, as a C++ header. */
#define OUTLINE_PREFIX_END "#endif /* WHET_PREFIX */\n"

/* A source file that defines the driver's whet_entry; NULL if there can be none. */
const char *outline_c(Arena *arena, const Outline *wanted);
const char *outline_fortran(Arena *arena, const Outline *wanted);

#endif
