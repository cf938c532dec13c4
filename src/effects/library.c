/* The names of the standard library's functions. */
#include "effects/library.h"

static const char plain[] =
    "^(\\w*::|__builtin_)?(f?(abs|min|max)|[dciz]abs|[ad]?(min|max)[01]|fma|[di]?sign|copysign|"
    "d?conjg?|[cd]?real|[acd]?imag|dble|d?float|sngl|d?cmplx|[ad]?n?int|floor|ceil(ing)?|trunc|"
    "merge|iand|ie?or|not|huge|tiny|epsilon|kind)[fl]?$";

static const char *const patterns[] = {
    [LIBRARY_PLAIN] = plain,
    [LIBRARY_TOTAL] = "^(std::)?d?(exp|sin|cos|tanh|atan|erf)f?$",
    [LIBRARY_TO_REAL] = "^(real|dble|d?float|sngl)$",
    [LIBRARY_ROOT] = "sqrt",
    [LIBRARY_REMAINDER] = "mod",
    [LIBRARY_STREAM] = "^(f?(printf|scanf|puts|gets|putc|getc)|f(read|write|flush)|(put|get)char)$",
    [LIBRARY_POWER] = "^(\\w*::|__builtin_)?c?pow[fl]?$",
    [LIBRARY_SHIFT] = "^ishftc?$",
    [LIBRARY_BIT] = "^(ibset|ibclr|btest|ibits|shift[lra])$",
};

bool library_is_named(const Expr *call, LibraryFamily family)
{
    const Symbol *callee = expr_variable(call->operands.items[0]);
    return callee && g_regex_match_simple(patterns[family], callee->name, G_REGEX_CASELESS, 0);
}
