/* The whole program as one file sees it: the bodies that its calls may run, in whichever file. */
#ifndef WHET_IL_PROGRAM_H
#define WHET_IL_PROGRAM_H

#include "il/unit.h"

/* A routine as it was read. Passes keep its meaning, so this holds for every variant. */
typedef struct {
    const Unit *unit;
    const Routine *routine;
} Body;

typedef VECTOR(Body) BodyList;

/* Finds a callee's bodies outside the caller's unit. None, unless it is sure to have found all. */
typedef BodyList ProgramLinker(void *context, const Unit *caller, const Symbol *callee);

typedef struct Summaries Summaries;

/* Shared by a unit, its forks and the units that were read for its calls. */
struct Program {
    Arena *arena;
    ProgramLinker *link; /* may be NULL */
    void *link_context;
    GHashTable *bodies;   /* the call graph so far: a BodyList by callee */
    Summaries *summaries; /* the oracle's own */
};

/* Makes a unit that has just been read a part of the program, or of a new one if that is NULL. */
void program_add(Program *program, Unit *unit);

/* The bodies that a call of the symbol may run; none if they are not known. A build may compile
 * several under one name, for several programs. Other files are read when they are first needed. */
BodyList program_bodies(const Unit *caller, const Symbol *callee);

#endif
