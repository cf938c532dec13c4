/* The state and the inner interfaces of the output check. */
#ifndef WHET_LANG_C_BIND_CHECKER_H
#define WHET_LANG_C_BIND_CHECKER_H

#include "lang/c/bind/bindings.h"
#include "lang/c/details.h"
#include "lang/c/print/marks.h"

/* An entry that was added to a routine's RoutineDetails.respelt. */
typedef struct {
    const Routine *routine;
    const void *key;
} Repair;

typedef VECTOR(Repair) Repairs;

typedef struct {
    Arena *arena;
    const Unit *unit;
    const Bindings *before; /* of the user's text */
    const Source *output;
    MarkList marks;
    int *ink_at, *offset_at; /* the output's offsets in ink, and back */
    int *origin_at;          /* by ink: the offset in the user's text that it copies; else -1 */
    const Mark **mark_at;    /* by ink: the mark up to MARK_DECLARATION that holds it, or NULL */
    Clang *clang;            /* has parsed the output */
    const Bindings *after;
    TypedNodes nodes;
    Mismatches found;
    Repairs *repairs;  /* of this round and those before it */
    bool has_repaired; /* in this round */
} Checker;

/* check.c */

/* Records a mismatch at a place in ink, unless its routine has one. */
void checker_fail(Checker *checker, int ink, const char *code, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* The changed routine whose text holds the place; else NULL. */
const Routine *checker_routine_at(const Checker *checker, int ink);

/* Whether marked text is meant for an instance of a template, or with NULL, for what is none. */
bool checker_is_for(const Mark *mark, const char *instance);

/* The marked text, for a message. */
const char *checker_text(const Checker *checker, const Mark *mark);

/* names.c */
void check_names(Checker *checker);

/* Has the name at this place printed in full from now on. False if it cannot be, or already is. */
bool check_repair_name(Checker *checker, int ink);

/* types.c */
void check_types(Checker *checker);

#endif
