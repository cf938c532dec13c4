/* Private to this folder: where a file defines each name, as far as its tokens show. */
#ifndef WHET_PATCH_DEFINITIONS_H
#define WHET_PATCH_DEFINITIONS_H

#include "lang/tokens.h"

/* A name may have several, such as a struct's members or a macro in each branch of an #if. */
typedef struct {
    TokenRange head, rest; /* of a routine, its heading and its body */
    int value;             /* from this token on it is numbers that any code may take as unknown */
    bool is_routine;
    bool is_private; /* other source files cannot use it */
} Definition;

typedef VECTOR(Definition) Definitions;
typedef VECTOR(TokenRange) TokenRanges;

typedef struct {
    Arena *arena;
    Tokens tokens;
    GHashTable *by_name;  /* Definitions */
    Definitions routines; /* in order */
} FileIndex;

FileIndex *definitions_index(Arena *arena, const Source *source);

/* NULL if there are none. */
const Definitions *definitions_of(const FileIndex *index, const char *name);

/* A piece of code cut into statements; one that holds others gives its heading and its end. */
TokenRanges definitions_statements(const FileIndex *index, TokenRange code);

/* The headings of the loops and branches that are open after the statements. */
TokenRanges definitions_open(const FileIndex *index, const TokenRanges *statements);

/* The definition of one of a declaration's names. */
Definition definitions_declared(const Tokens *tokens, const Declarator *declarator);

#endif
