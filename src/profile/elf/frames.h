/* From an address in a process that has ended to its place in the source. */
#ifndef WHET_PROFILE_ELF_FRAMES_H
#define WHET_PROFILE_ELF_FRAMES_H

#include "profile/elf/binary.h"
#include "profile/elf/mappings.h"

#include <stdint.h>

typedef struct {
    const char *file; /* absolute; NULL without debug information */
    int line;
    const char *unit;    /* the compiled file that this one is part of; NULL if file is */
    const char *routine; /* as the linker knows it; may be NULL */
    const char *inlined; /* likewise, the inlined routine that the line is in; may be NULL */
    const char *name;    /* for people: of the routine that the line is in; may be NULL */
    const char *module;  /* the program's or the library's file name; may be NULL */
} Frame;

typedef VECTOR(Frame) Frames;
typedef struct FrameFinder FrameFinder;

/* Frames go into `results`. */
FrameFinder *frames_finder(Arena *arena, Arena *results, Mappings mappings);

/* One frame, and one more for each call that was inlined there, innermost first. */
const Frames *frames_find(FrameFinder *finder, uint64_t address);

/* The file that the address is mapped from, or NULL, and the offset in it. */
const Binary *frames_binary(FrameFinder *finder, uint64_t address, uint64_t *offset);

#endif
