/* The table of MATLAB's own functions. */
#include "matlab/analysis/builtins.h"

#include <math.h>
#include <string.h>

#define ANY -INFINITY, INFINITY
#define EACH(name, arity, gives, ...) {name, BUILTIN_EACH, arity, gives, __VA_ARGS__}
#define TOTAL .is_partial = false
#define PARTIAL(from, to) .is_partial = true, .real_from = (from), .real_to = (to)
#define CONSTANT(name, gives, ...) {name, BUILTIN_CONSTANT, 0, gives, __VA_ARGS__}
#define SHAPE(name, arity) {name, BUILTIN_SHAPE, arity, GIVES_DOUBLE, 0, INFINITY, .is_whole = true}
#define PURE(name) {name, BUILTIN_PURE, 0, GIVES_OTHER, ANY, TOTAL}

static const Builtin builtins[] = {
    EACH("abs", 1, GIVES_SAME, 0, INFINITY, TOTAL),
    EACH("acos", 1, GIVES_SAME, 0, 4, PARTIAL(-1, 1)),
    EACH("acosh", 1, GIVES_SAME, 0, INFINITY, PARTIAL(1, INFINITY)),
    EACH("asin", 1, GIVES_SAME, -2, 2, PARTIAL(-1, 1)),
    EACH("asinh", 1, GIVES_SAME, ANY, TOTAL),
    EACH("atan", 1, GIVES_SAME, -2, 2, TOTAL),
    EACH("atan2", 2, GIVES_SAME, -4, 4, TOTAL),
    EACH("atanh", 1, GIVES_SAME, ANY, PARTIAL(-1, 1)),
    EACH("bitand", 2, GIVES_SAME, ANY, .is_whole = true),
    EACH("bitor", 2, GIVES_SAME, ANY, .is_whole = true),
    EACH("bitxor", 2, GIVES_SAME, ANY, .is_whole = true),
    EACH("ceil", 1, GIVES_SAME, ANY, .is_whole = true),
    EACH("cos", 1, GIVES_SAME, -1, 1, TOTAL),
    EACH("cosh", 1, GIVES_SAME, 1, INFINITY, TOTAL),
    EACH("double", 1, GIVES_DOUBLE, ANY, TOTAL),
    EACH("erf", 1, GIVES_SAME, -1, 1, TOTAL),
    EACH("erfc", 1, GIVES_SAME, 0, 2, TOTAL),
    EACH("exp", 1, GIVES_SAME, 0, INFINITY, TOTAL),
    EACH("expm1", 1, GIVES_SAME, -1, INFINITY, TOTAL),
    EACH("fix", 1, GIVES_SAME, ANY, .is_whole = true),
    EACH("floor", 1, GIVES_SAME, ANY, .is_whole = true),
    EACH("gamma", 1, GIVES_SAME, ANY, TOTAL),
    EACH("hypot", 2, GIVES_SAME, 0, INFINITY, TOTAL),
    EACH("imag", 1, GIVES_SAME, ANY, TOTAL),
    EACH("int8", 1, GIVES_OTHER, ANY, .is_whole = true),
    EACH("int16", 1, GIVES_OTHER, ANY, .is_whole = true),
    EACH("int32", 1, GIVES_OTHER, ANY, .is_whole = true),
    EACH("int64", 1, GIVES_OTHER, ANY, .is_whole = true),
    EACH("isfinite", 1, GIVES_LOGICAL, 0, 1, .is_whole = true),
    EACH("isinf", 1, GIVES_LOGICAL, 0, 1, .is_whole = true),
    EACH("isnan", 1, GIVES_LOGICAL, 0, 1, .is_whole = true),
    EACH("log", 1, GIVES_SAME, ANY, PARTIAL(0, INFINITY)),
    EACH("log10", 1, GIVES_SAME, ANY, PARTIAL(0, INFINITY)),
    EACH("log1p", 1, GIVES_SAME, ANY, PARTIAL(-1, INFINITY)),
    EACH("log2", 1, GIVES_SAME, ANY, PARTIAL(0, INFINITY)),
    EACH("logical", 1, GIVES_LOGICAL, 0, 1, .is_whole = true),
    EACH("max", 2, GIVES_SAME, ANY, TOTAL),
    EACH("min", 2, GIVES_SAME, ANY, TOTAL),
    EACH("mod", 2, GIVES_SAME, ANY, TOTAL),
    EACH("real", 1, GIVES_SAME, ANY, TOTAL),
    EACH("rem", 2, GIVES_SAME, ANY, TOTAL),
    EACH("round", 1, GIVES_SAME, ANY, .is_whole = true),
    EACH("sign", 1, GIVES_SAME, -1, 1, .is_whole = true),
    EACH("sin", 1, GIVES_SAME, -1, 1, TOTAL),
    EACH("single", 1, GIVES_OTHER, ANY, TOTAL),
    EACH("sinh", 1, GIVES_SAME, ANY, TOTAL),
    EACH("sqrt", 1, GIVES_SAME, 0, INFINITY, PARTIAL(0, INFINITY)),
    EACH("tan", 1, GIVES_SAME, ANY, TOTAL),
    EACH("tanh", 1, GIVES_SAME, -1, 1, TOTAL),
    EACH("uint8", 1, GIVES_OTHER, 0, INFINITY, .is_whole = true),
    EACH("uint16", 1, GIVES_OTHER, 0, INFINITY, .is_whole = true),
    EACH("uint32", 1, GIVES_OTHER, 0, INFINITY, .is_whole = true),
    EACH("uint64", 1, GIVES_OTHER, 0, INFINITY, .is_whole = true),
    EACH("xor", 2, GIVES_LOGICAL, 0, 1, .is_whole = true),

    CONSTANT("eps", GIVES_DOUBLE, 0, 1, TOTAL),
    CONSTANT("false", GIVES_LOGICAL, 0, 0, .is_whole = true),
    CONSTANT("Inf", GIVES_DOUBLE, 0, INFINITY, TOTAL),
    CONSTANT("inf", GIVES_DOUBLE, 0, INFINITY, TOTAL),
    CONSTANT("NaN", GIVES_DOUBLE, ANY, TOTAL),
    CONSTANT("nan", GIVES_DOUBLE, ANY, TOTAL),
    CONSTANT("ones", GIVES_DOUBLE, 1, 1, .is_whole = true),
    CONSTANT("pi", GIVES_DOUBLE, 3, 4, TOTAL),
    CONSTANT("realmax", GIVES_DOUBLE, 0, INFINITY, TOTAL),
    CONSTANT("realmin", GIVES_DOUBLE, 0, 1, TOTAL),
    CONSTANT("true", GIVES_LOGICAL, 1, 1, .is_whole = true),
    CONSTANT("zeros", GIVES_DOUBLE, 0, 0, .is_whole = true),
    {"rand", BUILTIN_RANDOM, 0, GIVES_DOUBLE, 0, 1, TOTAL},
    {"randn", BUILTIN_RANDOM, 0, GIVES_DOUBLE, ANY, TOTAL},

    SHAPE("columns", 1),
    SHAPE("length", 1),
    SHAPE("ndims", 1),
    SHAPE("numel", 1),
    SHAPE("rows", 1),
    SHAPE("size", 2),

    PURE("all"),
    PURE("any"),
    PURE("chol"),
    PURE("conj"),
    PURE("conv"),
    PURE("cross"),
    PURE("cumprod"),
    PURE("cumsum"),
    PURE("det"),
    PURE("diag"),
    PURE("diff"),
    PURE("dot"),
    PURE("eig"),
    PURE("expm"),
    PURE("eye"),
    PURE("factorial"),
    PURE("fft"),
    PURE("find"),
    PURE("fliplr"),
    PURE("flipud"),
    PURE("ifft"),
    PURE("inv"),
    PURE("isempty"),
    PURE("kron"),
    PURE("linspace"),
    PURE("mean"),
    PURE("median"),
    PURE("nextpow2"),
    PURE("nnz"),
    PURE("norm"),
    PURE("permute"),
    PURE("pinv"),
    PURE("pow2"),
    PURE("prod"),
    PURE("repmat"),
    PURE("reshape"),
    PURE("sort"),
    PURE("std"),
    PURE("sum"),
    PURE("trace"),
    PURE("tril"),
    PURE("triu"),
    PURE("var"),
};

const Builtin *builtin_of(const Unit *unit, const Expr *expr)
{
    const char *name = expr->kind == EXPR_OPAQUE ? NULL : form_callee(expr);
    if (!name || g_hash_table_contains(((const MatlabFile *)unit->details)->functions, name))
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(builtins); i++)
        if (strcmp(builtins[i].name, name) == 0)
            return &builtins[i];
    return NULL;
}

int builtin_argument_count(const Expr *expr)
{
    return expr->kind == EXPR_CALL ? expr->operands.count - 1 : 0;
}
