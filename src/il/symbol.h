/* Named things: variables, constants, routines. A symbol's address is its identity. */
#ifndef WHET_IL_SYMBOL_H
#define WHET_IL_SYMBOL_H

#include "base/source.h"
#include "il/type.h"

typedef enum {
    SYMBOL_LOCAL,     /* dies when its routine returns */
    SYMBOL_PARAMETER, /* a routine's formal parameter */
    SYMBOL_GLOBAL,    /* outlives the call: global, static, COMMON, SAVE, module, host variable */
    SYMBOL_CONSTANT,  /* enumerator, PARAMETER, a size that whet named */
    SYMBOL_ROUTINE,
} SymbolKind;

/* What the language or a declaration promises of a call. The order is relied on: each promises more
 * than the last. */
typedef enum {
    PURITY_UNKNOWN,
    PURITY_READS, /* writes nothing, but may read any memory */
    PURITY_PURE,  /* depends on its arguments' values alone: libm, elemental intrinsics */
} Purity;

struct Symbol {
    const char *name; /* of a generated symbol, a hint that the printer makes unique */
    SymbolKind kind;
    const Type *type;  /* of a routine, its result */
    Span span;         /* the declaration */
    const Expr *value; /* of a constant or a const variable, where known */
    Purity purity;
    const char *link_name;  /* of a routine or a global variable: the same in every file that means
  it; may be NULL */
    const char *defined_in; /* of a routine whose body is in a header of the user's: its path */
    const char *header; /* of a library routine that a recipe calls: the header that declares it */
    bool is_generated;
    bool is_library;        /* a routine of the language's own library */
    bool is_replaceable;    /* a routine to which the linker or another configuration may give
    another body */
    bool is_reset_on_entry; /* a dummy that a call resets; a routine whose declarations do work */
    bool is_exposed;        /* a pointer may reach it: address taken, visible elsewhere, TARGET */
    bool is_indirect;       /* names storage that lies elsewhere: C++ reference, Fortran POINTER */
    bool is_seen_after;     /* the caller sees its last value: dummy argument, function result */
    bool may_be_absent; /* OPTIONAL or an ALLOCATABLE scalar: the user's code must touch it first */
    int overlay;        /* symbols with the same nonzero number may share storage (EQUIVALENCE) */
};

typedef VECTOR(const Symbol *) SymbolList;

/* A new local variable. The name need not be unique. */
const Symbol *symbol_fresh(Arena *arena, const char *name, const Type *type);

/* A new named integer constant, such as a tile size. Declare it with build_declare. */
const Symbol *symbol_constant(Arena *arena, const char *name, const Expr *value);

bool symbol_list_has(const SymbolList *list, const Symbol *symbol);

/* Appends the symbol unless the list has it. */
void symbol_list_add(Arena *arena, SymbolList *list, const Symbol *symbol);

#endif
