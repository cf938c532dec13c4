/* How each variable is used anywhere in the user's code, headers and opaque parts included. */
#ifndef WHET_LANG_C_CLANG_USES_H
#define WHET_LANG_C_CLANG_USES_H

#include "lang/c/clang/libclang.h"

/* How deeply statements and expressions may nest, which bounds every recursion over the IL. */
enum { C_DEEPEST_NESTING = 1000 };

typedef struct {
    GHashTable *written;   /* sets of libclang_identity */
    GHashTable *exposed;   /* a pointer or a reference may lead to it */
    GHashTable *names;     /* the set of names that the user's variables have */
    GHashTable *instances; /* by the offset of a template's body: the CursorList of its instances */
    CursorList methods;    /* those that are called */
    bool mixes_types;      /* the code shows that it reaches some memory as two types */
    bool is_too_deep;
    CXCursor too_deep;
} Uses;

Uses uses_scan(const Clang *clang, const CursorList *top, bool is_cpp);

#endif
