/* Runs clang on a file as the user's compiler would see it. */
#ifndef WHET_LANG_C_PARSE_H
#define WHET_LANG_C_PARSE_H

#include "lang/c/libclang.h"
#include "lang/language.h"

/* What the user's flags say about the language. */
typedef struct {
    bool is_cpp, is_c89;
    bool strict_aliasing, overflow_wraps;
} Dialect;

Dialect c_dialect(const ReadOptions *options, bool is_cpp);

/* Sets clang's unit and file, which its arena releases. Returns false after reporting errors. */
bool c_parse(Clang *clang, const Source *source, const ReadOptions *options, const Dialect *dialect,
             Diag *diag);

#endif
