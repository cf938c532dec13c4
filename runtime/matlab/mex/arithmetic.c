/* Operations on each element, as Octave rounds them. The engine does whatever is unusual. */
#include "internal.h"

// clang-format off
#define TEXT(name) #name,
#define PAIR_TEXT(name, function) #name,
#define POINTER(name, function) function,
static const char *const function_names[] = {
    M_TOTAL_FUNCTIONS(PAIR_TEXT) M_PARTIAL_FUNCTIONS(PAIR_TEXT) M_TESTS(TEXT) M_OPERATIONS(TEXT)};
static double (*const functions[])(double) = {
    M_TOTAL_FUNCTIONS(POINTER) M_PARTIAL_FUNCTIONS(POINTER)};
// clang-format on

bool m_all_true(Value *value)
{
    if (value->kind > M_UINT64 || has_nan(value) || (value->count == 0 && !is_matrix(value))) {
        if (value->kind == M_OBJECT || is_container(value))
            m_hand_over("a condition is not a number");
        value = m_call("@(x) x && true", value);
    }
    bool holds = value->count > 0;
    for (size_t i = 0; i < value->count; i++)
        holds &= value->data[i] != 0;
    m_drop(value);
    return holds;
}

bool m_scalar_true(Value *value)
{
    if (value->count != 1)
        m_hand_over("an operand of a condition is not a scalar");
    return m_all_true(value);
}

void m_assert_with(int count, Value **arguments)
{
    if (arguments[0]->kind != M_LOGICAL || !m_all_true(m_hold(arguments[0])))
        m_hand_over("an assertion fails, or its condition is not a logical value");
    m_yield(arguments[0]);
    value_drop_all(count, arguments);
}

bool m_matches(Value *value, Value *label)
{
    bool is_text = label->kind == M_CHAR;
    if (value->kind > M_UINT64 || label->kind > M_UINT64 || (value->kind == M_CHAR) != is_text ||
        value->count == 0 || label->count == 0 || value->kind == M_SINGLE ||
        label->kind == M_SINGLE ||
        (is_text ? value->count != value->dims[1] || label->count != label->dims[1]
                 : value->count != 1 || label->count != 1))
        m_hand_over("a switch compares neither two numbers nor two texts");
    bool matches = value->count == label->count;
    for (size_t i = 0; matches && i < value->count; i++)
        matches = value->data[i] == label->data[i];
    m_drop(label);
    m_drop(value);
    return matches;
}

/* With a divisor that is not whole, a quotient within rounding of an integer leaves nothing. */
static double remainder_of(double x, double y, double whole_quotient)
{
    double quotient = x / y;
    if (!is_whole(y) && isfinite(y) && floor(y + 0.5) != y) {
        double nearest = floor(quotient + 0.5);
        if (fabs((quotient - nearest) / nearest) < DBL_EPSILON)
            return 0;
    }
    return x - (y * whole_quotient);
}

double m_mod(double x, double y)
{
    if (y == 0)
        return x;
    double rest = remainder_of(x, y, __builtin_floor(x / y));
    return x == y ? rest : __builtin_copysign(rest, y);
}

double m_rem(double x, double y)
{
    if (y == 0)
        return NAN;
    double rest = remainder_of(x, y, __builtin_trunc(x / y));
    return x == y ? rest : __builtin_copysign(rest, x);
}

static bool is_small_whole(double x)
{
    return is_whole(x) && fabs(x) < INT32_MAX;
}

double m_power(double x, double y)
{
    if (x < 0 && !is_small_whole(y))
        m_hand_over("a power is complex");
    return pow(x, y);
}

/* NaN if the engine has to say, as where bits would be lost. */
static double bits_of(Function function, double x, double y)
{
    if (!is_whole(x) || !is_whole(y) || x < 0 || (function == M_bitshift ? fabs(y) > 52 : y < 0))
        return NAN;
    int64_t a = (int64_t)x, b = (int64_t)y;
    if (function == M_bitshift && b > 0)
        return a >> (53 - b) ? NAN : (double)(a << b);
    if (function == M_bitshift)
        return (double)(a >> -b);
    if (function == M_bitxor)
        return (double)(a ^ b);
    return (double)(function == M_bitand ? a & b : a | b);
}

double m_bits(Function function, double x, double y)
{
    double bits = bits_of(function, x, y);
    return isnan(bits)
               ? m_number(m_call(function_names[function], m_double(x), m_double(y)), M_DOUBLE)
               : bits;
}

static double complex complex_at(const Value *value, size_t i)
{
    i = value->count == 1 ? 0 : i;
    return value->kind == M_COMPLEX
               ? __builtin_complex(value->data[2 * i], value->data[(2 * i) + 1])
               : __builtin_complex(value->data[i], 0.0);
}

static void set_complex(Value *value, size_t i, double complex z)
{
    value->data[2 * i] = __real__ z;
    value->data[(2 * i) + 1] = __imag__ z;
}

static Value *map_complex(Function function, const Value *value)
{
    bool is_real = function == M_abs || function == M_real || function == M_imag;
    if (!is_real && function != M_conj && function != M_uminus && function != M_exp)
        return NULL;
    Value *result = value_new(is_real ? M_DOUBLE : M_COMPLEX, value->dims, is_real ? 1 : 2);
    for (size_t i = 0; i < value->count; i++) {
        double complex z = complex_at(value, i);
        if (is_real)
            result->data[i] =
                function == M_abs ? cabs(z) : value->data[(2 * i) + (function == M_imag)];
        else if (function == M_exp)
            set_complex(result, i, cexp(z));
        else
            set_complex(result, i, function == M_conj ? conj(z) : -z);
    }
    return value_narrowed(result);
}

static Value *map_test(Function function, const Value *value)
{
    if (function == M_not && has_nan(value))
        return NULL;
    Value *result = value_new(M_LOGICAL, value->dims, 1);
    for (size_t i = 0; i < value->count; i++) {
        double x = value->data[i];
        if (function == M_not || function == M_isnan)
            result->data[i] = function == M_not ? x == 0 : m_isnan(x);
        else
            result->data[i] = function == M_isinf ? m_isinf(x) : m_isfinite(x);
    }
    return result;
}

/* Functions up to M_uminus are exact in every class. */
static Value *map_real(Function function, const Value *value)
{
    bool is_exact = function <= M_uminus && value->kind >= M_SINGLE;
    bool negates_logical = function == M_uminus && value->kind == M_LOGICAL && value->count == 1;
    if (value->kind != M_DOUBLE && !is_exact && !negates_logical)
        return NULL;
    Value *result = value_new(is_exact ? value->kind : M_DOUBLE, value->dims, 1);
    for (size_t i = 0; i < value->count; i++) {
        double y = functions[function](value->data[i]);
        if (isnan(y) && !isnan(value->data[i])) {
            m_drop(result);
            return NULL;
        }
        result->data[i] = is_exact ? value_saturate(value->kind, y) : y;
    }
    return result;
}

Value *m_map(Function function, Value *value)
{
    Value *result = NULL;
    if (value->kind == M_COMPLEX)
        result = map_complex(function, value);
    else if (value->kind <= M_UINT64)
        result = (function >= M_isnan ? map_test : map_real)(function, value);
    if (!result)
        return m_call(function_names[function], value);
    m_drop(value);
    return result;
}

/* A run of elements. A stride is 1, or 0 for an operand that is repeated. */
typedef struct {
    const double *left, *right;
    size_t left_stride, right_stride, count;
} Operands;

// clang-format off
#define EACH(function, formula) \
    case function: \
        for (size_t i = 0; i < run.count; i++) { \
            double x = run.left[i * run.left_stride], y = run.right[i * run.right_stride]; \
            out[i] = (formula); \
        } \
        break;

/* Octave multiplies out small powers of an array, and of two zeroes picks that of an array. */
static void compute(Function function, Operands run, double *out)
{
    bool is_repeated = run.left_stride == 1 && run.right_stride == 0;
    bool swaps = run.left_stride == 1;
    switch (function) {
    EACH(M_plus, x + y) EACH(M_minus, x - y) EACH(M_times, x * y) EACH(M_rdivide, x / y)
    EACH(M_lt, x < y) EACH(M_le, x <= y) EACH(M_gt, x > y) EACH(M_ge, x >= y)
    EACH(M_eq, x == y) EACH(M_ne, x != y)
    EACH(M_and, x != 0 && y != 0) EACH(M_or, x != 0 || y != 0) EACH(M_xor, (x != 0) != (y != 0))
    EACH(M_mod, m_mod(x, y)) EACH(M_rem, m_rem(x, y))
    EACH(M_atan2, atan2(x, y)) EACH(M_hypot, hypot(x, y))
    EACH(M_min, swaps ? m_min(y, x) : m_min(x, y)) EACH(M_max, swaps ? m_max(y, x) : m_max(x, y))
    EACH(M_power, is_repeated && y == 2 ? x * x : is_repeated && y == 3 ? x * x * x :
                  is_repeated && y == -1 ? 1 / x : pow(x, y))
    default:
    EACH(M_bitand, bits_of(function, x, y))
    }
}
// clang-format on

static bool all_fit(const Value *value, Class kind)
{
    for (size_t i = 0; value->kind != kind && i < value->count; i++)
        if (value_saturate(kind, value->data[i]) != value->data[i] ||
            (kind >= M_INT64 && !is_whole(value->data[i])))
            return false;
    return true;
}

static bool has_real_powers(const Value *left, const Value *right)
{
    bool is_negative = false, has_fraction = false;
    for (size_t i = 0; i < left->count; i++)
        is_negative |= left->data[i] < 0;
    for (size_t i = 0; i < right->count; i++)
        has_fraction |= !is_small_whole(right->data[i]);
    return !is_negative || !has_fraction;
}

/* Whether computing in doubles and then converting gives what the engine does for a single or an
 * integer with another operand. */
static bool is_exact_in(Class kind, Function function, const Value *left, const Value *right)
{
    bool fits = all_fit(left, kind) && all_fit(right, kind);
    if (kind == M_SINGLE)
        return function <= M_rdivide || (function >= M_lt && fits);
    if (function >= M_lt || (function <= M_rdivide && kind < M_INT64))
        return true;
    if (function == M_bitshift)
        return left->kind == kind && right->kind == M_DOUBLE;
    if (function == M_mod || function == M_rem)
        return fits && kind < M_INT64 && right->count == 1 && right->data[0] > 0;
    return fits && function != M_rdivide && function < M_power;
}

static bool has_high_character(const Value *text)
{
    for (size_t i = 0; i < text->count; i++)
        if (m_is_high_character(text->kind, text->data[i]))
            return true;
    return false;
}

/* The class in which an operation works, or M_FOREIGN if it is left to the engine. */
static Class class_for(Function function, const Value *left, const Value *right)
{
    Class wider = left->kind > right->kind ? left->kind : right->kind;
    Class other = left->kind > right->kind ? right->kind : left->kind;
    bool is_operator = function <= M_rdivide || function >= M_lt;
    if (wider > M_UINT64 || (function >= M_and && (has_nan(left) || has_nan(right))) ||
        (function == M_xor && wider > M_LOGICAL) ||
        (!is_operator && (left->count == 0 || right->count == 0)))
        return M_FOREIGN;
    if (wider == M_CHAR && other == M_CHAR &&
        (has_high_character(left) || has_high_character(right)))
        return M_FOREIGN;
    if (wider <= M_CHAR)
        return (is_operator || wider == M_DOUBLE) &&
                       (function != M_power || has_real_powers(left, right))
                   ? M_DOUBLE
                   : M_FOREIGN;
    return (other == wider || other == M_DOUBLE) && is_exact_in(wider, function, left, right)
               ? wider
               : M_FOREIGN;
}

static bool has_same_size(const Value *left, const Value *right)
{
    return left->count == 1 || right->count == 1 ||
           memcmp(left->dims, right->dims, sizeof left->dims) == 0;
}

static Value *each_broadcast(Function function, const Value *left, const Value *right)
{
    size_t dims[M_RANK] = {1, 1, 1, 1};
    if (!is_matrix(left) || !is_matrix(right) || (function > M_rdivide && function < M_lt))
        return NULL;
    for (int k = 0; k < 2; k++) {
        dims[k] = left->dims[k] == 1 ? right->dims[k] : left->dims[k];
        if (right->dims[k] != 1 && right->dims[k] != dims[k])
            return NULL;
    }
    Value *result = value_new(M_DOUBLE, dims, 1);
    for (size_t k = 0; k < dims[1]; k++)
        compute(function,
                (Operands){left->data + (left->dims[1] == 1 ? 0 : k * left->dims[0]),
                           right->data + (right->dims[1] == 1 ? 0 : k * right->dims[0]),
                           left->dims[0] != 1, right->dims[0] != 1, dims[0]},
                result->data + (k * dims[0]));
    return result;
}

/* Rounds the results to their class. Returns whether all are as the engine's. */
static bool finish_in(Class kind, Function function, Value *result)
{
    bool works_on_bits = function >= M_bitand && function <= M_bitshift;
    result->kind = function >= M_lt ? M_LOGICAL : kind;
    for (size_t i = 0; (result->kind > M_CHAR || works_on_bits) && i < result->count; i++) {
        double x = result->data[i];
        result->data[i] = value_saturate(kind, x);
        if ((works_on_bits && result->data[i] != x) || (kind >= M_INT64 && !is_whole(x)))
            return false;
    }
    return true;
}

static Value *each_real(Function function, Class kind, Value *left, Value *right)
{
    if (kind == M_SINGLE) {
        left = m_convert(kind, left);
        right = m_convert(kind, right);
    }
    Value *result = NULL;
    if (has_same_size(left, right)) {
        result = value_new(kind, left->count == 1 ? right->dims : left->dims, 1);
        compute(
            function,
            (Operands){left->data, right->data, left->count != 1, right->count != 1, result->count},
            result->data);
    } else {
        result = each_broadcast(function, left, right);
    }
    m_drop(left);
    m_drop(right);
    if (result && !finish_in(kind, function, result)) {
        m_drop(result);
        return NULL;
    }
    return result;
}

static double complex whole_power(double complex z, unsigned exponent)
{
    double complex power = exponent % 2 ? z : 1;
    while (exponent >>= 1) {
        z *= z;
        power = exponent % 2 ? power * z : power;
    }
    return power;
}

/* A real operand has no imaginary zero to add or to multiply. */
static double complex complex_result(Function function, double complex x, double complex y,
                                     Class left, Class right)
{
    double a = __real__ x, b = __real__ y;
    if (function == M_power)
        return whole_power(x, (unsigned)b);
    if (function == M_rdivide)
        return right == M_DOUBLE ? x / b : x / y;
    if (function == M_minus) {
        y = -y;
        b = -b;
    }
    if (left == M_DOUBLE)
        return function == M_times ? a * y : a + y;
    if (right == M_DOUBLE)
        return function == M_times ? x * b : x + b;
    return function == M_times ? x * y : x + y;
}

static Value *each_complex(Function function, const Value *left, const Value *right)
{
    bool is_power = function == M_power && left->count == 1 && right->count == 1 &&
                    right->kind == M_DOUBLE && is_small_whole(right->data[0]) && right->data[0] > 0;
    if ((function > M_rdivide && !is_power) || !has_same_size(left, right) ||
        (left->kind != M_DOUBLE && left->kind != M_COMPLEX) ||
        (right->kind != M_DOUBLE && right->kind != M_COMPLEX))
        return NULL;
    Value *result = value_new(M_COMPLEX, left->count == 1 ? right->dims : left->dims, 2);
    for (size_t i = 0; i < result->count; i++)
        set_complex(result, i,
                    complex_result(function, complex_at(left, i), complex_at(right, i), left->kind,
                                   right->kind));
    return value_narrowed(result);
}

Value *m_each(Function function, Value *left, Value *right)
{
    Value *result = NULL;
    m_hold(left);
    m_hold(right);
    if (left->kind == M_DOUBLE && right->kind == M_DOUBLE && left->count == 1 &&
        right->count == 1 && (function <= M_max || (function >= M_lt && function <= M_ne))) {
        result = m_scalar(function >= M_lt ? M_LOGICAL : M_DOUBLE, 0);
        compute(function, (Operands){left->data, right->data, 0, 0, 1}, result->data);
    } else if (left->kind == M_COMPLEX || right->kind == M_COMPLEX) {
        result = each_complex(function, left, right);
    } else {
        Class kind = class_for(function, left, right);
        result = kind == M_FOREIGN ? NULL : each_real(function, kind, left, right);
    }
    result = result ? result : m_call(function_names[function], left, right);
    m_release(left);
    m_release(right);
    return result;
}

static bool is_plain_scalar(const Value *value)
{
    return value->count == 1 && value->kind <= M_COMPLEX;
}

static bool scales(const Value *left, const Value *right)
{
    return left->kind <= M_COMPLEX && right->kind <= M_COMPLEX &&
           (left->count == 1 || right->count == 1);
}

/* The order of a product's sums is the BLAS's, so the engine computes it. */
Value *m_mtimes(Value *left, Value *right)
{
    return scales(left, right) ? m_each(M_times, left, right) : m_call("mtimes", left, right);
}

/* Operands that share their storage go to another routine of the BLAS. Whether two equal slices
 * would have shared it is not known here, so both ways must agree. */
static Value *product_of_equals(Value *left, Value *right, const char *apart, const char *shared)
{
    bool is_alike = memcmp(left->dims, right->dims, sizeof left->dims) == 0;
    m_hold(left);
    m_hold(right);
    Value *product = m_call(apart, left, right);
    if (is_alike) {
        Value *other = m_call(shared, left);
        if (!has_same_elements(product, other))
            m_hand_over("the rounding of a product depends on where its operands are stored");
        m_drop(other);
    }
    m_release(left);
    m_release(right);
    return product;
}

Value *m_fused(Value *left, Value *right, int manner, const char *apart, const char *shared)
{
    Value **turned = manner & M_RIGHT_TRANSPOSED ? &right : &left;
    bool may_share = !(manner & M_APART) && has_same_elements(left, right);
    /* A real vector is the same to the BLAS either way round. */
    if (scales(left, right) ||
        (left->kind == M_DOUBLE && right->kind == M_DOUBLE && is_vector(*turned) && !may_share)) {
        *turned = m_transpose(*turned, manner & M_CONJUGATED);
        return m_mtimes(left, right);
    }
    if (left == right)
        return m_call(shared, left);
    return may_share ? product_of_equals(left, right, apart, shared) : m_call(apart, left, right);
}

Value *m_mrdivide(Value *left, Value *right)
{
    return is_plain_scalar(right) && left->kind <= M_COMPLEX ? m_each(M_rdivide, left, right)
                                                             : m_call("mrdivide", left, right);
}

Value *m_mpower(Value *left, Value *right)
{
    return is_plain_scalar(left) && is_plain_scalar(right) ? m_each(M_power, left, right)
                                                           : m_call("mpower", left, right);
}
