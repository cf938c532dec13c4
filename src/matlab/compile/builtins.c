/* Calls of the engine's own functions. The runtime computes the common ones, and asks the engine
 * for the others, which have no effects. */
#include "matlab/compile/lower.h"

#include <string.h>

typedef struct {
    Lower *lower;
    const char *name;
    const Code *arguments;
    int count;
    ExprList boxed;
} Call;

/* Its result's `c` is NULL if the engine is to do it. */
typedef Code Translation(const Call *call);

static bool is_among(const char *names, const char *name)
{
    size_t length = strlen(name);
    for (const char *at = strstr(names, name); at; at = strstr(at + 1, name))
        if ((at == names || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return true;
    return false;
}

static const char *runtime_name(const Call *call)
{
    return arena_printf(call->lower->arena, "m_%s", call->name);
}

static const Expr *function_word(const Call *call)
{
    return tree_word(call->lower, "M_%s", call->name);
}

static Code constant(const Call *call)
{
    static const char *const values[][2] = {
        {"pi", "3.141592653589793"}, {"e", "2.718281828459045"},
        {"Inf", "(double)INFINITY"}, {"inf", "(double)INFINITY"},
        {"NaN", "(double)NAN"},      {"nan", "(double)NAN"},
        {"eps", "0x1p-52"},          {"stdout", "1.0"},
        {"stderr", "2.0"},           {"realmin", "0x1p-1022"},
        {"flintmax", "0x1p53"},      {"realmax", "0x1.fffffffffffffp1023"}};
    for (size_t i = 0; call->count == 0 && i < G_N_ELEMENTS(values); i++)
        if (g_str_equal(call->name, values[i][0]))
            return (Code){KIND_DOUBLE, .c = tree_word(call->lower, "%s", values[i][1])};
    return (Code){0};
}

static Code imaginary_unit(const Call *call)
{
    return call->count > 0
               ? (Code){0}
               : tree_value(call->lower, "m_imaginary", EXPRS(tree_word(call->lower, "1.0")));
}

static Code count_of_arguments(const Call *call)
{
    const Frame *frame = call->lower->frame;
    if (!frame->signature || call->lower->lambda || call->count > 0)
        return lower_refuse(call->lower, call->lower->site->stmt->span, "not-compilable",
                            "only a function that the loop calls may ask for %s", call->name);
    return (Code){KIND_DOUBLE,
                  .c = tree_word(call->lower, "%d.0",
                                 g_str_equal(call->name, "nargin") ? frame->given : frame->wanted)};
}

static bool asks_for_scalar(const Call *call)
{
    for (int i = 0; i < call->count; i++)
        if (call->arguments[i].c->kind != EXPR_LITERAL ||
            !g_str_equal(call->arguments[i].c->as.text, "1.0"))
            return false;
    return true;
}

static Code filled_array(const Call *call, const char *kind, const Expr *element)
{
    Codes sizes = {(Code *)call->arguments, call->count, 0};
    return tree_value(
        call->lower, "m_filled",
        tree_all_boxed(call->lower, EXPRS(tree_word(call->lower, "%s", kind), element), &sizes));
}

static Code filled(const Call *call)
{
    bool is_logical = is_among("true false", call->name);
    const Expr *element = tree_word(call->lower, is_among("ones true", call->name) ? "1.0" : "0.0");
    if (asks_for_scalar(call))
        return (Code){is_logical ? KIND_LOGICAL : KIND_DOUBLE, .c = element};
    return filled_array(call, is_logical ? "M_LOGICAL" : "M_DOUBLE", element);
}

/* A text among the sizes, as in rand('seed', 1), makes the runtime hand over. */
static Code generator(const Call *call)
{
    Lower *lower = call->lower;
    if (asks_for_scalar(call))
        return (Code){KIND_DOUBLE, .c = tree_effect(lower, &type_double, "m_random",
                                                    EXPRS(function_word(call)))};
    builtins_trust(lower, "zeros");
    const Expr *zeros = filled_array(call, "M_DOUBLE", tree_word(lower, "0.0")).c;
    return (Code){KIND_VALUE, .c = tree_effect(lower, &type_value, "m_randomized",
                                               EXPRS(function_word(call), zeros))};
}

static Code drawing(const Call *call)
{
    Lower *lower = call->lower;
    builtins_trust(lower, "rand");
    Codes arguments = {(Code *)call->arguments, call->count, 0};
    Code drawn = {
        KIND_VALUE,
        .c = tree_effect(lower, &type_value, "m_draw",
                         tree_all_boxed(lower, EXPRS(tree_string(lower, call->name)), &arguments))};
    if (call->count == 0)
        return (Code){0};
    return call->count == 1 && g_str_equal(call->name, "randi") && lower->speculates
               ? (Code){KIND_DOUBLE, .c = tree_number(lower, drawn)}
               : drawn;
}

static Code mapped(const Call *call)
{
    Lower *lower = call->lower;
    if (call->count != 1)
        return (Code){0};
    Code x = call->arguments[0];
    bool is_test = is_among("isnan isinf isfinite not", call->name);
    if (is_test && x.kind <= KIND_LOGICAL)
        return (Code){KIND_LOGICAL, .c = tree_call(lower, &type_int, runtime_name(call),
                                                   EXPRS(tree_number(lower, x)))};
    if (x.kind == KIND_DOUBLE &&
        (lower->speculates || !is_among("sqrt log log2 log10 log1p asin acos", call->name)))
        return tree_double(lower, runtime_name(call), EXPRS(x.c));
    return tree_value(lower, "m_map", EXPRS(function_word(call), call->boxed.items[0]));
}

static Code operation(const Call *call)
{
    if (call->count == 2)
        return lower_operation(call->lower, call->name, call->arguments[0], call->arguments[1]);
    if (call->count != 1 || !is_among("min max", call->name))
        return (Code){0};
    return tree_value(
        call->lower, "m_extreme",
        EXPRS(function_word(call), call->boxed.items[0], tree_word(call->lower, "NULL")));
}

static Code reduction(const Call *call)
{
    const Expr *dimension = call->count == 2 ? call->arguments[1].c : tree_word(call->lower, "0");
    builtins_trust(call->lower, "sum");
    if (call->count == 0 || call->count > 2 ||
        (call->count == 2 &&
         (dimension->kind != EXPR_LITERAL || call->arguments[1].kind != KIND_DOUBLE ||
          !is_among("1.0 2.0", dimension->as.text))))
        return (Code){0};
    return tree_value(call->lower, "m_reduce",
                      EXPRS(function_word(call), call->boxed.items[0], dimension));
}

static Code of_one_array(const Call *call)
{
    Lower *lower = call->lower;
    if (call->count != 1)
        return (Code){0};
    if (g_str_has_suffix(call->name, "transpose"))
        return tree_value(
            lower, "m_transpose",
            EXPRS(call->boxed.items[0], tree_word(lower, *call->name == 'c' ? "true" : "false")));
    return tree_value(lower, runtime_name(call), call->boxed);
}

static Code of_two_arrays(const Call *call)
{
    return call->count == 2 ? tree_value(call->lower, runtime_name(call), call->boxed) : (Code){0};
}

static Code from_library(const Call *call)
{
    Codes arguments = {(Code *)call->arguments, call->count, 0};
    return call->count == 0
               ? (Code){0}
               : tree_value(call->lower, "m_library",
                            tree_all_boxed(call->lower, EXPRS(function_word(call)), &arguments));
}

static bool is_one_element(const Expr *value)
{
    bool is_one = tree_is_call_of(value, "m_index");
    for (int i = 2; is_one && i < value->operands.count; i++)
        is_one = tree_is_call_of(value->operands.items[i], "m_one");
    return is_one;
}

static Code conversion(const Call *call)
{
    if (call->count != 1)
        return (Code){0};
    if (g_str_equal(call->name, "double") && call->lower->speculates &&
        is_one_element(call->boxed.items[0]))
        return tree_double(call->lower, "m_number",
                           EXPRS(call->boxed.items[0], tree_word(call->lower, "M_UINT64")));
    if (g_str_equal(call->name, "double") && call->arguments[0].kind <= KIND_LOGICAL)
        return (Code){KIND_DOUBLE,
                      .c = tree_reread(call->lower, tree_number(call->lower, call->arguments[0]),
                                       "m_real_at")};
    g_autofree char *kind = g_ascii_strup(call->name, -1);
    return tree_value(call->lower, "m_convert",
                      EXPRS(tree_word(call->lower, "M_%s", kind), call->boxed.items[0]));
}

static Code measure(const Call *call)
{
    Lower *lower = call->lower;
    const char *name = call->name;
    if (g_str_equal(name, "size") && call->count == 2 && call->arguments[1].kind == KIND_DOUBLE)
        return tree_double(lower, "m_size", EXPRS(call->boxed.items[0], call->arguments[1].c));
    if (call->count != 1)
        return (Code){0};
    if (g_str_equal(name, "size"))
        return tree_value(lower, "m_sizes", call->boxed);
    if (is_among("rows columns", name))
        return tree_double(lower, "m_size",
                           EXPRS(call->boxed.items[0], tree_word(lower, *name == 'r' ? "1" : "2")));
    if (is_among("numel length", name))
        return tree_double(lower, runtime_name(call), call->boxed);
    return (Code){KIND_LOGICAL,
                  .c = tree_binary(lower, &type_int, OP_EQUAL,
                                   tree_double(lower, "m_numel", call->boxed).c,
                                   tree_word(lower, g_str_equal(name, "isempty") ? "0" : "1"))};
}

static const struct {
    const char *names;
    Gives gives;
    bool takes_array;
    Translation *translate;
} groups[] = {
    {"pi e Inf inf NaN nan eps realmin realmax flintmax stdout stderr", GIVES_SCALAR, false,
     constant},
    {"i j I J", GIVES_ARRAY, false, imaginary_unit},
    {"nargin nargout", GIVES_SCALAR, false, count_of_arguments},
    {"zeros ones", GIVES_SCALAR, false, filled},
    {"true false", GIVES_TRUTH, false, filled},
    {"rand randn", GIVES_SCALAR, false, generator},
    {"randi", GIVES_LIKE_ARGUMENTS, false, drawing},
    {"randperm", GIVES_ARRAY, false, drawing},
    {"abs ceil floor fix round real uplus uminus conj imag sign exp expm1 sin cos tan atan sinh "
     "cosh "
     "tanh asinh erf erfc sqrt log log2 log10 log1p asin acos",
     GIVES_LIKE_ARGUMENTS, false, mapped},
    {"isnan isinf isfinite not", GIVES_TRUTH, false, mapped},
    {"plus minus times rdivide mtimes mrdivide mldivide power mpower mod rem min max bitand bitor "
     "bitxor bitshift atan2 hypot",
     GIVES_LIKE_ARGUMENTS, false, operation},
    {"lt le gt ge eq ne and or xor", GIVES_TRUTH, false, operation},
    {"sum prod mean", GIVES_SCALAR, true, reduction},
    {"any all", GIVES_TRUTH, true, reduction},
    {"cumsum", GIVES_ARRAY, true, reduction},
    {"norm", GIVES_SCALAR, true, of_one_array},
    {"find transpose ctranspose", GIVES_ARRAY, true, of_one_array},
    {"typecast", GIVES_ARRAY, true, of_two_arrays},
    {"reshape repmat fliplr flipud circshift sort diff cross", GIVES_ARRAY, true, from_library},
    {"nnz", GIVES_SCALAR, true, from_library},
    {"isequal", GIVES_TRUTH, true, from_library},
    {"strcmp", GIVES_TRUTH, true, of_two_arrays},
    {"double", GIVES_LIKE_ARGUMENTS, false, conversion},
    {"single logical int8 uint8 int16 uint16 int32 uint32 int64 uint64", GIVES_ARRAY, false,
     conversion},
    {"numel length rows columns", GIVES_SCALAR, true, measure},
    {"isempty isscalar", GIVES_TRUTH, true, measure},
    {"size", GIVES_ARRAY, true, measure},
    {"acosh atanh acot asec acsc cot sec csc coth sech csch sind cosd tand asind acosd atand "
     "atan2d "
     "deg2rad rad2deg cbrt nthroot realsqrt reallog realpow pow2 nextpow2 gamma gammaln lgamma "
     "beta betaln erfinv erfcinv erfcx factorial nchoosek gcd lcm bitcmp bitget bitset angle arg "
     "besselj bessely besseli besselk gammainc betainc psi sinc idivide",
     GIVES_LIKE_ARGUMENTS, false, NULL},
    {"dot det trace rank cond rcond ndims sumsq meansq median mode std var trapz", GIVES_SCALAR,
     true, NULL},
    {"isfield isfloat isinteger iscellstr iscomplex issparse issquare size_equal strncmpi isreal "
     "isnumeric islogical ischar iscell isstruct isvector ismatrix isrow "
     "iscolumn isa issorted strcmpi strncmp",
     GIVES_TRUTH, true, NULL},
    {"permute ipermute squeeze shift flip rot90 sortrows unique "
     "ismember union intersect setdiff cumprod cummax cummin kron conv conv2 filter fft "
     "ifft fft2 ifft2 fftshift ifftshift inv pinv chol lu qr eig svd expm diag tril triu full "
     "vecnorm "
     "polyval polyfit histc cumtrapz sub2ind ind2sub cat horzcat vertcat upper lower strcat strrep "
     "strfind strtrim strsplit strjoin regexp regexprep isspace isletter isdigit isalpha isupper "
     "islower class fieldnames rmfield num2cell mat2cell cell2mat struct2cell accumarray interp1 "
     "interp2 lookup setxor perms gradient del2 filter2 convn deconv roots polyder toeplitz "
     "blkdiag "
     "null orth sqrtm logm cov corr nonzeros spdiags cart2pol pol2cart cart2sph sph2cart",
     GIVES_ARRAY, true, NULL},
    {"eye linspace logspace meshgrid ndgrid complex char cell struct sparse speye deal isprime "
     "primes "
     "factor intmax intmin num2str int2str mat2str sprintf str2double dec2bin bin2dec",
     GIVES_ARRAY, false, NULL},
};

static int group_of(const char *name)
{
    for (int i = 0; i < (int)G_N_ELEMENTS(groups); i++)
        if (is_among(groups[i].names, name))
            return i;
    return -1;
}

bool builtins_describe(const char *name, Gives *gives, bool *takes_array)
{
    int group = group_of(name);
    if (group >= 0) {
        *gives = groups[group].gives;
        *takes_array = groups[group].takes_array;
    }
    return group >= 0;
}

bool builtins_trust(Lower *lower, const char *name)
{
    StringList *trusted = &lower->result.builtins;
    if (calls_is_users(lower, name)) {
        lower_refuse(lower, NOWHERE, "shadowed",
                     "needs the function '%s', but a function of yours has that name; rename it",
                     name);
        return false;
    }
    for (int i = 0; i < trusted->count; i++)
        if (g_str_equal(trusted->items[i], name))
            return true;
    VECTOR_PUSH(lower->site->unit->arena, trusted, arena_strdup(lower->site->unit->arena, name));
    return true;
}

static Code ask_engine(const Call *call, Span span, int group)
{
    Lower *lower = call->lower;
    if (call->count == 0)
        return lower_refuse(lower, span, "not-compilable", "'%s' has no arguments", call->name);
    Codes arguments = {(Code *)call->arguments, call->count, 0};
    Code result = tree_value(
        lower, "m_call", tree_all_boxed(lower, EXPRS(tree_string(lower, call->name)), &arguments));
    bool is_scalar = lower->speculates && groups[group].gives == GIVES_LIKE_ARGUMENTS;
    for (int i = 0; i < call->count; i++)
        is_scalar &= call->arguments[i].kind == KIND_DOUBLE;
    return is_scalar ? (Code){KIND_DOUBLE, .c = tree_number(lower, result)} : result;
}

static Codes several_results(const Call *call, int wanted)
{
    Lower *lower = call->lower;
    Codes results = {0}, arguments = {(Code *)call->arguments, call->count, 0};
    ExprList steps = {0};
    if (call->count == 1 && wanted == 2 && is_among("min max", call->name)) {
        const Expr *position = tree_temporary(lower, &type_value);
        VECTOR_PUSH(lower->arena, &results,
                    tree_value(lower, "m_extreme",
                               EXPRS(function_word(call), call->boxed.items[0],
                                     tree_address(lower, position))));
        VECTOR_PUSH(lower->arena, &results, (Code){KIND_VALUE, .c = position});
        return results;
    }
    bool is_size = call->count == 1 && wanted <= MOST_SUBSCRIPTS && g_str_equal(call->name, "size");
    Code all = is_size ? (Code){KIND_VALUE, .c = call->boxed.items[0]}
                       : tree_value(lower, "m_results",
                                    tree_all_boxed(lower,
                                                   EXPRS(tree_word(lower, "%d", wanted),
                                                         tree_string(lower, call->name)),
                                                   &arguments));
    all = tree_keep(lower, all, &steps);
    for (int i = 1; i <= wanted; i++) {
        const Expr *number = tree_word(lower, "%d", i);
        Code result =
            is_size
                ? tree_double(lower, "m_end", EXPRS(all.c, number, tree_word(lower, "%d", wanted)))
                : tree_value(
                      lower, "m_content",
                      EXPRS(all.c, tree_call(lower, &type_subscript, "m_one", EXPRS(number))));
        result.c = i == 1 ? tree_after(lower, &steps, result.c) : result.c;
        VECTOR_PUSH(lower->arena, &results, result);
    }
    return results;
}

/* bsxfun(@minus, a, b), with an operation of the engine's; else its `c` is NULL. */
static Code broadcast(Lower *lower, const Codes *arguments)
{
    const Closure *closure = arguments->count == 3 ? arguments->items[0].closure : NULL;
    if (!closure || form_of(closure->function) != FORM_HANDLE)
        return (Code){0};
    const char *name = span_text(lower->arena, closure->function->span) + 1;
    const int group = group_of(name);
    if (group < 0 || groups[group].translate != operation || closure->unit != lower->unit ||
        !builtins_trust(lower, name) || !builtins_trust(lower, "bsxfun"))
        return (Code){0};
    const char *text = arena_printf(lower->arena, "@(a, b) bsxfun(@%s, a, b)", name);
    return tree_value(lower, "m_call",
                      tree_all_boxed(lower, EXPRS(tree_string(lower, text)),
                                     &(Codes){arguments->items + 1, 2, 0}));
}

Codes builtins_call(Lower *lower, Span span, const char *name, const Codes *arguments, int wanted)
{
    Codes results = {0};
    Code result =
        wanted == 1 && g_str_equal(name, "bsxfun") ? broadcast(lower, arguments) : (Code){0};
    if (result.c) {
        VECTOR_PUSH(lower->arena, &results, result);
        return results;
    }
    int group = group_of(name);
    Call call = {lower, name, arguments->items, arguments->count,
                 tree_all_boxed(lower, (ExprList){0}, arguments)};
    if (group < 0 || (wanted > 1 && (g_str_has_prefix(name, "rand") || call.count == 0)))
        lower_refuse(lower, span, "call", "'%s' may have side effects, or is not known to whet",
                     name);
    if (group < 0 || lower->result.refusal || !builtins_trust(lower, name))
        result = tree_value(lower, "m_empty", (ExprList){0});
    else if (wanted > 1)
        return several_results(&call, wanted);
    else if (groups[group].translate)
        result = groups[group].translate(&call);
    result = result.c ? result : ask_engine(&call, span, group);
    for (int i = 0; i < MAX(wanted, 1); i++)
        VECTOR_PUSH(lower->arena, &results, result);
    return results;
}
