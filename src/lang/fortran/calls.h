/* Who calls whom with what, in the files of a program. It is read from the logical lines, so it
 * includes the calls that the tree does not show: with keywords, through a generic name or a
 * binding, or in a statement that is not understood. Routines are known by their names alone. */
#ifndef WHET_LANG_FORTRAN_CALLS_H
#define WHET_LANG_FORTRAN_CALLS_H

#include "lang/fortran/details.h"

typedef struct {
    const char *keyword; /* or NULL */
    Entity *root;        /* NULL unless it is a variable, a part of one, or a routine */
    const char *parts;   /* the subscripts and components after the root's name */
    const char *last;    /* the name of its last component, or else of the root */
} Actual;

typedef struct {
    const char *name;
    bool is_bound; /* then the first actual is the object, which the routine may not be given */
    bool is_users; /* surely no intrinsic function, keyword or array */
    VECTOR(Actual) actuals;
} Call;

typedef struct {
    const Unit *unit;
    Scope *scope;
    VECTOR(Call) calls;
    GHashTable *used, *written; /* sets of the variables in its own statements */
} Caller;

/* A routine's header, or one of its ENTRY statements. */
typedef struct {
    const char *name;
    Caller *body;
    EntityList dummies; /* NULL for an alternate return */
} Callee;

typedef VECTOR(Callee *) CalleeList;

typedef struct {
    Arena *arena;
    VECTOR(Caller *) callers;
    GHashTable *callees; /* a CalleeList by name */
    GHashTable *links;   /* by name, a StringList of those that it may stand for */
} CallGraph;

CallGraph calls_new(Arena *arena);
void calls_add_unit(CallGraph *graph, const Unit *unit);

/* Notes that a name may stand for another, as a generic name, a binding or a pointer does. Returns
 * whether that is news. */
bool calls_link(CallGraph *graph, const char *name, const char *target);

/* The name, and all that it may stand for. */
StringList calls_meanings(const CallGraph *graph, const char *name);

/* The routines that a name may stand for. */
CalleeList calls_callees(const CallGraph *graph, const char *name);

#endif
