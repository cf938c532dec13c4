/* The instrumenter. A probe is a call of whet's runtime, put into a copy of the user's source. */
#ifndef WHET_PROBE_PROBE_H
#define WHET_PROBE_PROBE_H

#include "project/project.h"

enum { PROBE_MAX_ARGUMENTS = 7 };

/* C declarations, as a string, for use in C++ too. */
#define PROBE_C_LINKAGE(text)                                                                      \
    "#ifdef __cplusplus\nextern \"C\" {\n#endif\n" text "\n#ifdef __cplusplus\n}\n#endif"

/* They end at the first NULL. */
typedef struct {
    const Expr *items[PROBE_MAX_ARGUMENTS];
} ProbeArguments;

/* A call of a routine that the unit does not declare, with its arguments as they are. */
const Expr *probe_call(Arena *arena, const char *name, const Type *result,
                       ProbeArguments arguments);

/* A statement that hands integers to the runtime; in a compiled language, as C longs. */
const Stmt *probe_statement(const Unit *unit, const char *name, ProbeArguments arguments);

/* Declares `result`, a long, with what the runtime answers. Fortran calls the subroutine NAME_into
 * for that, which takes the result's address too. */
const Stmt *probe_fetch(const Unit *unit, const char *name, const Expr *argument,
                        const Symbol *result);

/* A place's address in the running program, as an integer. */
const Expr *probe_address(const Unit *unit, const Expr *place);

/* An array's lower bound or extent at run time. NULL if the one in its type will do. */
const Expr *probe_bound(const Unit *unit, const Expr *array, const Type *type, int dimension,
                        bool is_lower);

/* 1 if the compiler knows the variable's value, else 0. NULL if the language cannot ask. */
const Expr *probe_is_constant(const Unit *unit, const Expr *variable);

/* Whether the unit's code can be linked with a runtime that is written in C. */
bool probe_can_link(const Unit *unit);

/* Why linked probes before and after the statement would not run once each with it; else NULL. */
const char *probe_obstacle(const Site *site);

/* Puts statements around the site's; either may be NULL. Returns the site of them all. */
Site probe_surround(const Site *site, const Stmt *before, const Stmt *after);

/* Prints a unit with probes into the version, in place of any text that `path` has there. In C and
 * C++ the `declarations` of the probes come first, and the user's lines keep their numbers. */
void probe_install(Arena *arena, Version *version, const char *path, const Unit *unit,
                   const char *declarations);

#endif
