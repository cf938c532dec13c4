/* Which of clang's expressions are arithmetic on std::complex, which the IL has as a number. */
#ifndef WHET_LANG_C_CLANG_COMPLEX_H
#define WHET_LANG_C_CLANG_COMPLEX_H

#include "il/expr.h"
#include "lang/c/clang/libclang.h"

typedef enum {
    COMPLEX_NONE,
    COMPLEX_OPERATOR,  /* -z, z * w, z == w */
    COMPLEX_ASSIGN,    /* z = w, z += w */
    COMPLEX_CONSTRUCT, /* of none, one or two operands */
    COMPLEX_PART,      /* z.real(), z.imag() */
    COMPLEX_FUNCTION,  /* std::conj(z); the first operand is the callee */
} ComplexKind;

typedef struct {
    ComplexKind kind;
    Operator op;
    CursorList operands; /* only the target of an assignment is written */
} ComplexCall;

ComplexCall complex_call(const Clang *clang, CXCursor cursor);

/* Whether it is one of <complex>'s mathematical functions. */
bool complex_is_function(const Clang *clang, CXCursor function);

#endif
