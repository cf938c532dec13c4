/* What the user's compiler and flags make of C or C++: the standard, the library, the macros. */
#ifndef WHET_LANG_C_CLANG_DIALECT_H
#define WHET_LANG_C_CLANG_DIALECT_H

#include "lang/language.h"

typedef struct {
    bool is_cpp, is_c89, is_before_cpp17;
    bool strict_aliasing, overflow_wraps;
    StringList arguments;     /* that make clang read a file in the same way */
    StringList builtin_paths; /* more, for the headers that only that compiler has, such as omp.h */
} Dialect;

/* Asks the compiler. If it does not answer, clang's own defaults stand. */
Dialect dialect_find(Arena *arena, const ReadOptions *options, bool is_cpp);

/* The macros at the end of a file, as that compiler has them: each name with its body without
 * blanks. */
GHashTable *dialect_macros(Arena *arena, const ReadOptions *options, const Dialect *dialect,
                           const char *path);

#endif
