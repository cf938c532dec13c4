/* One source file in the IL: its routines, and the facts about its language that passes ask for. */
#ifndef WHET_IL_UNIT_H
#define WHET_IL_UNIT_H

#include "il/stmt.h"

typedef struct Language Language;
typedef struct Fact Fact;
typedef struct Program Program;
typedef struct Unit Unit;

typedef struct {
    bool column_major;           /* the first subscript varies fastest */
    bool bounds_fixed_on_entry;  /* a loop's limit and step are evaluated once */
    bool counter_stays_at_last;  /* a finished loop leaves its last value, not the one after */
    bool arguments_disjoint;     /* what is written through one parameter has no other name */
    bool arguments_by_reference; /* a call may write any variable that it is given */
    bool strict_aliasing;        /* objects of different types do not overlap */
    bool signed_overflow_wraps;  /* so that it cannot be assumed away */
    bool rows_may_spill;         /* real programs run a subscript past its dimension */
    bool short_circuits;         /* OP_AND and OP_OR skip their right operand */
    bool switch_falls_through;   /* a case runs on into the next, until a break */
    bool has_pointers;           /* OP_ADDRESS and OP_DEREFERENCE can be printed */
    bool has_array_syntax;       /* ranges and whole-array operations can be printed */
    bool arrays_grow;            /* values are dynamic arrays, which assignment may resize */
    bool ignores_case;           /* of names */
    bool lacks_doacross;         /* the compiler has no OpenMP loops with ordered(n) */
} Rules;

typedef struct {
    const Symbol *symbol;
    Span span;
    SymbolList parameters;
    const Symbol *result; /* the variable that holds the result, where the language has one */
    const Stmt *body;     /* a scope block */
    const void *details;  /* the reader's, for its printer */
} Routine;

/* What tells this file's compiler, under its flags, that a loop may use vectors. */
typedef enum {
    SIMD_OPENMP,
    SIMD_GCC,
    SIMD_CLANG,
    SIMD_CLANG_OPENMP, /* OpenMP, except that a short loop needs clang's own hint */
} SimdHint;

/* The routines are the only mutable part: unit_replace stores their new bodies. */
struct Unit {
    Arena *arena; /* holds whatever is built for this unit */
    const Source *source;
    const Language *language;
    Rules rules;
    VECTOR(Routine) routines;
    SpanList comments;    /* in order; a printer carries those in replaced text over */
    GHashTable *names;    /* every name that new code must not take: identifiers, macros, keywords;
                             in lower case where the rules ignore case */
    VECTOR(Fact *) facts; /* what the user states; see facts.h */
    SimdHint simd_hint;
    bool keeps_math;     /* the output check is to confirm what driver/vector_math.h promises */
    int handles;         /* how many have been given out */
    const void *details; /* the reader's, for its printer */
    Program *program;    /* see program.h; NULL while the unit is being read */
    const Unit *as_read; /* with a program: a fork that no pass has changed */
};

/* A statement in its place: the routine, and the statements from its body down to this one. A
 * change to the routine makes it stale. */
typedef struct {
    Unit *unit;
    Routine *routine;
    StmtList path;
    VECTOR(int) route; /* for each of path, which child of the one above it is */
    const Stmt *stmt;  /* the last of path */
} Site;

/* A copy whose changes go into `arena` and leave the original as it is. It takes time in the number
 * of routines only, and the original must outlive it. */
Unit *unit_fork(Arena *arena, const Unit *unit);

/* Takes over the bodies of a fork of this unit, or of the unit that this one was forked from. */
void unit_restore(Unit *unit, const Unit *snapshot);

bool unit_is_changed(const Unit *unit);
Routine *unit_routine(const Unit *unit, const char *name);

Site site_of_routine(Unit *unit, Routine *routine);
Site site_child(const Site *site, int index);

/* The site of the statement `levels` above. */
Site site_above(const Site *site, int levels);

/* Whether the routine uses the symbol anywhere but in the site. */
bool site_mentions_beside(const Site *site, const Symbol *symbol);

/* The site of a statement in or below another site, never one in a fallback. Its stmt is NULL if
 * there is none. */
Site site_find(const Site *within, const Stmt *stmt);
Site unit_find_handle(Unit *unit, int handle);

/* Puts a replacement in the site's place and returns its site. An empty sequence deletes. */
Site unit_replace(const Site *site, const Stmt *replacement);

/* Gathers `count` items of a block, from `first` on, into one sequence, so that they can be treated
 * as one statement. The text does not change. */
Site unit_group(const Site *block, int first, int count);

/* Gives the statement a handle unless it has one. The text does not change. */
Site unit_mark(const Site *site);

/* An element's subscript by memory order: dimension 0 varies slowest. */
const Expr *unit_subscript(const Unit *unit, const Expr *element, int dimension);

#endif
