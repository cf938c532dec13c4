/* Runs clang on a file as the user's compiler would see it. */
#ifndef WHET_LANG_C_CLANG_PARSE_H
#define WHET_LANG_C_CLANG_PARSE_H

#include "lang/c/clang/dialect.h"
#include "lang/c/clang/libclang.h"

/* How clang was run on a file. */
typedef struct {
    const char *path, *compiled; /* absolute; they differ for a header */
    StringList arguments;
} ClangCall;

/* Sets clang's unit and file, which its arena releases, and *call, in the arena `kept`. Returns
 * false after reporting errors. */
bool c_parse(Clang *clang, const Source *source, const ReadOptions *options, const Dialect *dialect,
             Arena *kept, ClangCall *call, Diag *diag);

typedef struct {
    int offset; /* in the file; -1 if it lies elsewhere */
    const char *message;
    bool is_fatal;
    bool is_optional; /* a flag turns it off, and c_parse does */
} ClangError;

typedef VECTOR(ClangError) ClangErrors;

/* Parses other text in the file's place. Clang's unit is NULL if it failed altogether. */
ClangErrors c_parse_again(Clang *clang, const Source *source, const ClangCall *call,
                          bool obeys_openmp);

/* Where the user's code asks which compiler it is under: the macros as the user's own compiler has
 * them, each name with its body without blanks. Else NULL. `top` is the unit's children. */
GHashTable *c_compiler_macros(const Clang *clang, const CursorList *top, const Source *source,
                              const ReadOptions *options, const Dialect *dialect);

#endif
