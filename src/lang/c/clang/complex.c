/* The standard library's operations on std::complex. A user's own overloads are none of them. */
#include "lang/c/clang/complex.h"

#include <string.h>

static bool gives_complex(const Clang *clang, CXCursor cursor)
{
    return libclang_is_complex(clang, clang->getCursorType(cursor));
}

bool complex_is_function(const Clang *clang, CXCursor function)
{
    static const char *const names[] = {"real", "imag", "abs",  "arg",   "norm", "conj", "polar",
                                        "exp",  "log",  "sqrt", "log10", "pow",  "sin",  "cos",
                                        "tan",  "sinh", "cosh", "tanh",  "proj", NULL};
    if (function.kind != CXCursor_FunctionDecl)
        return false;
    int count = clang->Cursor_getNumArguments(function);
    bool has_complex = libclang_is_complex(clang, clang->getCursorResultType(function)) ||
                       (count == 1 && gives_complex(clang, clang->Cursor_getArgument(function, 0)));
    return has_complex && libclang_is_standard(clang, function) &&
           g_strv_contains(names, libclang_name(clang, function));
}

static ComplexCall as_operator(const char *text, CursorList operands)
{
    static const Operator binary[] = {OP_ADD,    OP_SUBTRACT, OP_MULTIPLY,
                                      OP_DIVIDE, OP_EQUAL,    OP_NOT_EQUAL};
    if (operands.count == 1 && strlen(text) == 1 && strchr("+-", *text))
        return (ComplexCall){COMPLEX_OPERATOR, *text == '+' ? OP_PLUS : OP_NEGATE, operands};
    if (operands.count == 2 && g_str_equal(text, "="))
        return (ComplexCall){COMPLEX_ASSIGN, OP_NONE, operands};
    for (size_t i = 0; i < G_N_ELEMENTS(binary) && operands.count == 2; i++) {
        const char *own = operator_text(binary[i]);
        if (g_str_equal(text, own))
            return (ComplexCall){COMPLEX_OPERATOR, binary[i], operands};
        if (strlen(own) == 1 && *text == *own && g_str_equal(text + 1, "="))
            return (ComplexCall){COMPLEX_ASSIGN, binary[i], operands};
    }
    return (ComplexCall){0};
}

ComplexCall complex_call(const Clang *clang, CXCursor cursor)
{
    if (cursor.kind != CXCursor_CallExpr)
        return (ComplexCall){0};
    CXCursor callee = clang->getCursorReferenced(cursor);
    if (!clang->isDeclaration(callee.kind) || !libclang_is_system(clang, callee))
        return (ComplexCall){0};
    CursorList arguments = libclang_arguments(clang, cursor);
    if (callee.kind == CXCursor_Constructor)
        return (ComplexCall){gives_complex(clang, cursor) ? COMPLEX_CONSTRUCT : COMPLEX_NONE,
                             OP_NONE, arguments};
    if (complex_is_function(clang, callee)) {
        CursorList operands = libclang_operands(clang, cursor);
        operands.count = 1 + arguments.count;
        return (ComplexCall){COMPLEX_FUNCTION, OP_NONE, operands};
    }
    bool is_method = callee.kind == CXCursor_CXXMethod;
    bool takes_complex =
        arguments.count > 0 && (gives_complex(clang, arguments.items[0]) ||
                                gives_complex(clang, arguments.items[arguments.count - 1]));
    if (is_method ? !gives_complex(clang, clang->getCursorSemanticParent(callee))
                  : !takes_complex || !libclang_is_standard(clang, callee))
        return (ComplexCall){0};
    const char *name = libclang_name(clang, callee);
    if (is_method && arguments.count == 0 &&
        (g_str_equal(name, "real") || g_str_equal(name, "imag"))) {
        CursorList object = libclang_operands(clang, libclang_operands(clang, cursor).items[0]);
        return (ComplexCall){object.count == 1 ? COMPLEX_PART : COMPLEX_NONE, OP_NONE, object};
    }
    /* z.operator+=(w) has one argument, and matches nothing. */
    return g_str_has_prefix(name, "operator") ? as_operator(name + strlen("operator"), arguments)
                                              : (ComplexCall){0};
}
