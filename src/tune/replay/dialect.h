/* The little that capture and replay need to know about a language. */
#ifndef WHET_TUNE_REPLAY_DIALECT_H
#define WHET_TUNE_REPLAY_DIALECT_H

#include "lang/language.h"
#include "replay_format.h"
#include "tune/replay/interface.h"

/* A nest that is to become a program of its own. */
typedef struct {
    const Site *original;
    const Interface *interface;
    const Slot *slots;    /* of a saved call. DATA_CONSTANT holds for every call */
    const char *includer; /* of a header: the text of the file that includes it; else NULL */
    Site variant;         /* the nest to put there, in a unit that may be spoilt */
} Outline;

/* Ends the part of a replay's source that is worth compiling ahead, as a C++ header. */
#define DIALECT_PREFIX_END "#endif /* WHET_PREFIX */\n"

typedef struct { /* An integer as an argument of a hook, which takes a C long. */
    const Expr *(*argument)(Arena *arena, const Expr *integer);
    const Expr *(*address)(Arena *arena, const Expr *place);

    /* A lower bound or an extent of an array, as the running program can tell it. NULL if the one
     * in its type will do. */
    const Expr *(*bound)(const Unit *unit, const Expr *array, const Type *type, int dimension,
                         bool is_lower);

    /* 1 if the compiler knows the variable's value, else 0. May be NULL. */
    const Expr *(*is_constant)(Arena *arena, const Expr *variable);

    /* Taking a scalar's address would change how the nest is compiled, so hooks get a copy. */
    bool copies_scalars;

    /* Its compilers call vector versions of exp, sin and the like without -ffast-math. */
    bool has_vector_math;

    /* A statement that is put before a nest comes before its directives too. */
    bool wraps_directives;

    /* The text of a file that calls hooks, with their declarations. */
    const char *(*declare_hooks)(Arena *arena, const char *text);

    /* A source file that defines the driver's whet_entry; NULL if there can be none. */
    const char *(*outline)(Arena *arena, const Outline *outline);

    /* Appends what compiling that file needs. `beside` is the folder of the nest's own file. May be
     * NULL. */
    void (*add_flags)(Arena *arena, const char *beside, StringList *flags);
} Dialect;

extern const Dialect dialect_c, dialect_fortran;

/* NULL if the language has no hooks. */
const Dialect *dialect_of(const Unit *unit);

/* A call of a routine that the unit does not declare. */
const Expr *dialect_call(Arena *arena, const char *name, const Type *result,
                         const Expr *const *arguments, int count);

/* The text of the nest's unit, with calls of whet_begin and whet_end around the nest. */
const char *dialect_print_marked(Arena *arena, const Site *nest);

/* The value of an integer slot. */
int64_t dialect_slot_integer(const Slot *slot);

#endif
