/* The names of the standard library's functions. */
#include "effects/library.h"

#include "base/wordlist.h"

#include <string.h>

static const char plain[] =
    "^(\\w*::|__builtin_)?(f?(abs|min|max)|[dciz]abs|[ad]?(min|max)[01]|fma|[di]?sign|copysign|"
    "d?conjg?|[cd]?real|[acd]?imag|dble|d?float|sngl|d?cmplx|[ad]?n?int|floor|ceil(ing)?|trunc|"
    "merge|iand|ie?or|not|huge|tiny|epsilon|kind)[fl]?$";

static const char vector[] = "^(std::|__builtin_)?[ad]?(exp(2|10|m1)?|log(2|10|1p)?|pow|cbrt|hypot|"
                             "a?(sin|cos|tan)h?|atan2|erfc?)f?$";

static const char allocator[] = "^(std::)?((m|c|re|v)alloc|free|aligned_alloc|(posix_)?memalign|"
                                "strn?dup|operator (new|delete).*)$";

static const char random_source[] = "^(std::)?([si]?rand(om)?(_r)?|[dejlmns]rand48|"
                                    "random_(number|seed)|gsl_(rng|ran)_\\w+)$";

static const char clock_source[] = "^(std::)?(time|clock|clock_gettime|gettimeofday|cpu_time|"
                                   "system_clock|(omp_get|mpi)_wtime)$";

static const char *const patterns[] = {
    [LIBRARY_PLAIN] = plain,
    [LIBRARY_TOTAL] = "^(std::)?d?(exp|sin|cos|tanh|atan|erf)f?$",
    [LIBRARY_TO_REAL] = "^(real|dble|d?float|sngl)$",
    [LIBRARY_ROOT] = "sqrt",
    [LIBRARY_REMAINDER] = "mod",
    [LIBRARY_STREAM] = "^(f?(printf|scanf|puts|gets|putc|getc)|f(read|write|flush)|(put|get)char)$",
    [LIBRARY_EXIT] = "^(std::)?(_?exit|abort|longjmp|__assert_fail)$",
    [LIBRARY_POWER] = "^(\\w*::|__builtin_)?c?pow[fl]?$",
    [LIBRARY_VECTOR] = vector,
    [LIBRARY_SHIFT] = "^ishftc?$",
    [LIBRARY_BIT] = "^(ibset|ibclr|btest|ibits|shift[lra])$",
    [LIBRARY_ALLOCATOR] = allocator,
    [LIBRARY_RANDOM] = random_source,
    [LIBRARY_CLOCK] = clock_source,
    [LIBRARY_SORT] = "^(std::)?(qsort(_r)?|(stable_|partial_)?sort)$",
};

/* C's functions, each perhaps also with the suffix f or l. No uses means values alone. Those that
 * set a variable of the library's, such as lgamma, are not here. */
static const struct {
    const char *names, *uses;
} functions[] = {
    {"abs labs llabs acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc "
     "exp exp2 exp10 expm1 fabs fdim floor fma fmax fmin fmod hypot ilogb ldexp llrint llround "
     "log log10 log1p log2 logb lrint lround pow nearbyint rint round scalbn nextafter remainder "
     "sin sinh sqrt tan tanh tgamma trunc j0 j1 jn y0 y1 yn cabs carg cimag creal conj cexp clog "
     "cpow csqrt csin ccos ctan csinh ccosh ctanh isnan isinf isfinite isnormal signbit "
     "isinf_sign huge_val inf expect popcount clz popcountll clzll ctz ctzll",
     NULL},
    {"frexp modf", "-w"},
    {"remquo", "--w"},
    {"sincos", "-ww"},
    {"memcpy memmove", "WR-"},
    {"memset", "W--"},
    {"memcmp strncmp", "RR-"},
    {"strcmp", "RR"},
    {"strlen", "R"},
};

/* The function's row, or -1. */
static int row_of(const char *name)
{
    static const char *const prefixes[] = {"__builtin_", "std::"};
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
        name += g_str_has_prefix(name, prefixes[i]) ? strlen(prefixes[i]) : 0;
    const bool has_suffix = g_str_has_suffix(name, "f") || g_str_has_suffix(name, "l");
    g_autofree char *stem = g_strndup(name, strlen(name) - has_suffix);
    for (int i = 0; i < (int)G_N_ELEMENTS(functions); i++)
        if (wordlist_has(functions[i].names, name) || wordlist_has(functions[i].names, stem))
            return i;
    return -1;
}

bool library_is_numeric(const char *name)
{
    const int row = row_of(name);
    return row >= 0 && !functions[row].uses;
}

const char *library_argument_uses(const Expr *call)
{
    const int row = row_of(expr_variable(call->operands.items[0])->name);
    const char *uses = row >= 0 ? functions[row].uses : NULL;
    return uses && (int)strlen(uses) == call->operands.count - 1 ? uses : NULL;
}

bool library_is_named(const Expr *call, LibraryFamily family)
{
    const Symbol *callee = expr_variable(call->operands.items[0]);
    return callee && g_regex_match_simple(patterns[family], callee->name, G_REGEX_CASELESS, 0);
}
