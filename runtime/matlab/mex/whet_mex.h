/* Octave's values and operations, for the loops that whet has compiled.
 *
 * A compiled loop works on copies, and changes the workspace only when it has run to its end. Where
 * it cannot go on as Octave would, it hands over: its function returns false, and the script runs
 * the plain loop from the start. Set WHET_MEX_TRACE in the environment to see why.
 *
 * Variables hold references to values. Every function here frees an argument that nothing holds. */
#ifndef WHET_MEX_H
#define WHET_MEX_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct mxArray_tag mxArray;

void mexFunction(int result_count, mxArray **results, int count, const mxArray **arguments);

/* Each compiled loop has a runtime of its own. */
#pragma GCC visibility push(hidden)

/* The order is relied on: up to M_CHAR arithmetic gives a double, and up to M_UINT64 an element is
 * one real number. */
typedef enum {
    M_DOUBLE,
    M_LOGICAL,
    M_CHAR,
    M_SINGLE,
    M_INT8,
    M_UINT8,
    M_INT16,
    M_UINT16,
    M_INT32,
    M_UINT32,
    M_INT64, /* both of 64 bits only while a double holds them exactly */
    M_UINT64,
    M_COMPLEX,
    M_CELL,
    M_STRUCT,
    M_FOREIGN, /* numbers that only the engine computes with: sparse, diagonal, of high rank */
    M_OBJECT,  /* anything else, which can only be passed around */
} Class;

enum { M_RANK = 4, M_SMALL = 4 };

typedef struct Value Value;
struct Value {
    Class kind;
    int holders;
    size_t dims[M_RANK], count;
    union {
        double *data;
        Value **items; /* NULL stands for [] */
    };
    size_t width, room; /* slots of an element, and of the storage */
    mxArray *twin;      /* the same value in the engine, until this one changes; may be NULL */
    bool owns_twin, borrows_data;
    bool is_special; /* a diagonal or a permutation matrix */
    bool is_double_quoted;
    bool is_range; /* with these bounds; Octave displays one in wider columns */
    double bounds[3];
    Value *fields;           /* of a structure: a cell of their names */
    const char *name;        /* of such a name: the literal that it last matched */
    struct Updates *updates; /* of a sparse matrix: its columns, while they are being changed */
    Value *next_made, *next_free;
    double small[M_SMALL];
};

/* --- Running --- */

/* A function in another file, or with the name "" a passage of the loop's own file. It has a
 * checksum for each statement, ended by 0. */
typedef struct {
    const char *name;
    const uint32_t *pieces;
} Callee;

/* `callees` ends with a NULL name. Given an argument, says only whether the last run returned. */
void m_run(void (*loop)(void), const Callee *callees, mxArray **results, int count);
_Noreturn void m_hand_over(const char *why);
void m_note_return(void);
void m_enter(void);
void m_leave(void);

extern unsigned m_ticks;
void m_let_interrupt(void);

static inline bool m_poll(void)
{
    if (++m_ticks % (1U << 22) == 0)
        m_let_interrupt();
    return true;
}

/* --- Variables --- */

/* A number's variable may be unset, or be the counter of a loop that had no iterations. Two NaNs
 * that no operation produces stand for these. */
typedef union {
    uint64_t bits;
    double number;
} Bits;

#define M_UNSET_BITS UINT64_C(0x7ffc5eed0dd5a1e0)
#define M_UNSET ((Bits){M_UNSET_BITS}.number)
#define M_NO_ITERATION ((Bits){M_UNSET_BITS | 1}.number)

static inline double m_checked(double x)
{
    if (((Bits){.number = x}.bits | 1) == (M_UNSET_BITS | 1))
        m_hand_over("a variable is undefined, or has another class or size than expected");
    return x;
}

static inline Value *m_defined(Value *value)
{
    if (!value)
        m_hand_over("a variable is undefined");
    return value;
}

#define m_exists(value) ((double)((value) != NULL))
#define m_number_exists(x) ((double)((Bits){.number = (x)}.bits != M_UNSET_BITS))

void m_free(Value *value);

static inline Value *m_hold(Value *value)
{
    if (value)
        value->holders++;
    return value;
}

static inline void m_drop(Value *value)
{
    if (value->holders == 0)
        m_free(value);
}

static inline void m_release(Value *value)
{
    if (value && --value->holders == 0)
        m_free(value);
}

/* Gives up a reference without freeing the value, to return it. */
static inline Value *m_yield(Value *value)
{
    value->holders--;
    return value;
}

static inline Value *m_set(Value **variable, Value *value)
{
    Value *old = *variable;
    *variable = m_hold(value);
    m_release(old);
    return value;
}

/* These give NULL or M_UNSET if the variable is not there, or not as asked. M_CHAR asks for any
 * scalar that computes as a double. */
Value *m_load(const char *name);
double m_load_number(const char *name, Class kind);
Value *m_load_global(const char *name);

/* Hands over if the variable is no longer global in the loop's routine, as after `clear`. */
void m_expect_global(const char *name);

void m_save(const char *name, Value *value);
void m_save_number(const char *name, double x, Class kind);
void m_save_global(const char *name, Value *value);

/* --- Values --- */

Value *m_scalar(Class kind, double x);
Value *m_imaginary(double x);
Value *m_text(const char *text);
Value *m_double_quoted(const char *text);
Value *m_strcmp(Value *left, Value *right);
Value *m_empty(void);

static inline Value *m_double(double x)
{
    return m_scalar(M_DOUBLE, x);
}

static inline Value *m_logical(double x)
{
    return m_scalar(M_LOGICAL, x);
}

/* Octave compares two characters as C does, where those beyond ASCII may be negative. */
static inline bool m_is_high_character(Class kind, double x)
{
    return kind == M_CHAR && x > 127;
}

/* The number in a scalar of a class up to `widest`. */
double m_number(Value *value, Class widest);

#define M_LIST(T, ...)                                                                             \
    (int)(sizeof((T[]){__VA_ARGS__}) / sizeof(T)), (T[])                                           \
    {                                                                                              \
        __VA_ARGS__                                                                                \
    }

Value *m_join(int dimension, int count, Value **parts);
Value *m_cell_of(int count, Value **parts);
Value *m_filled_with(Class kind, double x, int count, Value **sizes);
#define m_row(...) m_join(1, M_LIST(Value *, __VA_ARGS__))
#define m_stack(...) m_join(0, M_LIST(Value *, __VA_ARGS__))
#define m_cell(...) m_cell_of(M_LIST(Value *, __VA_ARGS__))
#define m_filled(kind, x, ...) m_filled_with(kind, x, M_LIST(Value *, __VA_ARGS__))
Value *m_no_cells(void);

/* array = [array, value], or [array; value] along dimension 0. */
void m_append(Value **array, int dimension, Value *value);

Value *m_transpose(Value *value, bool conjugates);
Value *m_convert(Class kind, Value *value);
Value *m_typecast(Value *value, Value *class_name);

Value *m_sizes(Value *value);
double m_size(Value *value, double dimension);
double m_numel(Value *value);
double m_length(Value *value);

/* What `end` is as subscript `position` of `count`, from 1. */
double m_end(Value *value, int position, int count);

/* --- Ranges --- */

typedef struct {
    double first, step, last;
    int64_t count, done;
} Range;

Range m_any_range(double first, double step, double limit);
Value *m_colon(double first, double step, double limit);

static inline Range m_range(double first, double step, double limit)
{
    if (step == 1 && first >= 1 && limit >= first && limit < 1e9 && first == (int)first &&
        limit == (int)limit)
        return (Range){first, 1, limit, (int)limit - (int)first + 1, 0};
    return m_any_range(first, step, limit);
}

static inline bool m_next(Range *range, double *counter)
{
    if (range->done == range->count) {
        *counter = range->count == 0 ? M_NO_ITERATION : *counter;
        return false;
    }
    int64_t k = range->done++;
    if (range->done == range->count)
        *counter = range->last;
    else
        *counter = k == 0 ? range->first : range->first + ((double)k * range->step);
    return m_poll();
}

/* Likewise, for a counter that the body also gives other classes or sizes. */
bool m_next_value(Range *range, Value **counter);

/* The range of an array's columns, for a loop over them. */
Range m_columns(Value *array);
Value *m_column(Value *array, double index);

/* --- Subscripts --- */

typedef struct {
    Value *list; /* or else a range */
    double first, step;
    size_t count;
    bool is_all;
} Subscript;

static inline Subscript m_one(double index)
{
    return (Subscript){.first = index, .step = 1, .count = 1};
}

static inline Subscript m_all(void)
{
    return (Subscript){.first = 1, .step = 1, .is_all = true};
}

static inline Subscript m_each_of(Value *list)
{
    return (Subscript){.list = list};
}

Subscript m_span(double first, double step, double limit);

Value *m_index_by(Value *array, int count, Subscript *subscripts);
void m_store_by(Value **array, Value *value, int count, Subscript *subscripts);
void m_add_by(Value **array, Value *value, int count, Subscript *subscripts);
void m_delete_by(Value **array, int count, Subscript *subscripts);
#define m_index(array, ...) m_index_by(array, M_LIST(Subscript, __VA_ARGS__))
#define m_store(array, value, ...) m_store_by(array, value, M_LIST(Subscript, __VA_ARGS__))
#define m_add(array, value, ...) m_add_by(array, value, M_LIST(Subscript, __VA_ARGS__))
#define m_delete(array, ...) m_delete_by(array, M_LIST(Subscript, __VA_ARGS__))

/* s.name, s(...).name and c{...}, to read and to assign to. */
Value *m_field(Value *record, const char *name);
Value *m_member_by(Value *records, const char *name, int count, Subscript *subscripts);
Value *m_content_by(Value *cells, int count, Subscript *subscripts);
Value **m_field_place(Value **record, const char *name);
Value **m_member_place_by(Value **records, const char *name, int count, Subscript *subscripts);
Value **m_content_place_by(Value **cells, int count, Subscript *subscripts);

/* A field or a content of which a part is assigned. Octave takes one of size 0 x 0 for undefined.
 */
Value **m_inner_place(Value **place);
#define m_member(records, name, ...) m_member_by(records, name, M_LIST(Subscript, __VA_ARGS__))
#define m_content(cells, ...) m_content_by(cells, M_LIST(Subscript, __VA_ARGS__))
#define m_member_place(records, name, ...)                                                         \
    m_member_place_by(records, name, M_LIST(Subscript, __VA_ARGS__))
#define m_content_place(cells, ...) m_content_place_by(cells, M_LIST(Subscript, __VA_ARGS__))

/* The offset of an element, or -1 unless it is plainly inside the array. */
static inline int64_t m_offset(const Value *array, int count, const double *indices)
{
    int64_t offset = 0;
    if (count > 1 && count < M_RANK && array->dims[count] * array->dims[M_RANK - 1] != 1)
        return -1;
    for (int k = count - 1; k >= 0; k--) {
        int64_t extent = (int64_t)(count == 1 ? array->count : array->dims[k]);
        if (!(indices[k] >= 1 && indices[k] <= (double)extent) ||
            indices[k] != (double)(int64_t)indices[k])
            return -1;
        offset = (offset * extent) + (int64_t)indices[k] - 1;
    }
    return offset;
}

double m_get_slowly(Value *array, Class widest, int count, const double *indices);
void m_put_slowly(Value **array, double x, int count, const double *indices);

static inline double m_get(Value *array, Class widest, int count, const double *indices)
{
    int64_t offset = m_offset(array, count, indices);
    if (offset < 0 || array->kind > widest || array->holders == 0 ||
        (widest == M_CHAR && m_is_high_character(array->kind, array->data[offset])))
        return m_get_slowly(array, widest, count, indices);
    return array->data[offset];
}

static inline double m_get_subscript(Value *array, int count, const double *indices)
{
    return m_get(array, array->kind > M_CHAR ? M_UINT64 : M_DOUBLE, count, indices);
}

static inline void m_put_at(Value **place, double x, int count, const double *indices)
{
    Value *array = *place;
    int64_t offset =
        array && array->kind == M_DOUBLE && array->holders == 1 && !array->twin && !array->is_range
            ? m_offset(array, count, indices)
            : -1;
    if (offset < 0)
        m_put_slowly(place, x, count, indices);
    else
        array->data[offset] = x;
}

/* An element that is an operand, where a logical value or a character does as well as a double; an
 * element that must be a double; one of any real class; one that is a subscript; and storing a
 * double. */
#define m_at(array, ...) m_get(array, M_CHAR, M_LIST(double, __VA_ARGS__))
#define m_double_at(array, ...) m_get(array, M_DOUBLE, M_LIST(double, __VA_ARGS__))
#define m_real_at(array, ...) m_get(array, M_UINT64, M_LIST(double, __VA_ARGS__))
#define m_subscript_at(array, ...) m_get_subscript(array, M_LIST(double, __VA_ARGS__))
#define m_put(array, x, ...) m_put_at(array, x, M_LIST(double, __VA_ARGS__))

/* --- Arithmetic --- */

static inline bool m_true(double x)
{
    if (isnan(x))
        m_hand_over("NaN is used as a condition");
    return x != 0;
}

bool m_all_true(Value *value);
bool m_scalar_true(Value *value);

/* The arguments after the condition are for the message. */
void m_assert_with(int count, Value **arguments);
#define m_assert(...) m_assert_with(M_LIST(Value *, __VA_ARGS__))

/* Whether the value of a switch has this label. */
bool m_matches(Value *value, Value *label);

static inline double m_signum(double x)
{
    return isnan(x) ? x : (x > 0) - (x < 0);
}

static inline double m_same(double x)
{
    return x;
}

static inline double m_zero(double x)
{
    (void)x;
    return 0;
}

static inline double m_negated(double x)
{
    return -x;
}

/* Functions of one number, by their names in Octave and in C. */
// clang-format off
#define M_TOTAL_FUNCTIONS(X) \
    X(abs, fabs) X(ceil, ceil) X(floor, floor) X(fix, trunc) X(round, round) X(real, m_same) \
    X(uplus, m_same) X(uminus, m_negated) X(conj, m_same) X(imag, m_zero) X(sign, m_signum) \
    X(exp, exp) X(expm1, expm1) X(sin, sin) X(cos, cos) X(tan, tan) X(atan, atan) X(sinh, sinh) \
    X(cosh, cosh) X(tanh, tanh) X(asinh, asinh) X(erf, erf) X(erfc, erfc)
#define M_PARTIAL_FUNCTIONS(X) \
    X(sqrt, sqrt) X(log, log) X(log2, log2) X(log10, log10) X(log1p, log1p) X(asin, asin) \
    X(acos, acos)
#define M_TESTS(X) X(isnan) X(isinf) X(isfinite) X(not)
#define M_OPERATIONS(X) \
    X(plus) X(minus) X(times) X(rdivide) X(mod) X(rem) X(min) X(max) X(bitand) X(bitor) X(bitxor) \
    X(bitshift) X(power) X(atan2) X(hypot) X(lt) X(le) X(gt) X(ge) X(eq) X(ne) X(and) X(or) X(xor)
#define M_REDUCTIONS(X) X(sum) X(prod) X(mean) X(any) X(all) X(cumsum)

#define M_NAME(name) M_##name,
#define M_PAIR_NAME(name, function) M_##name,
typedef enum {
    M_TOTAL_FUNCTIONS(M_PAIR_NAME) M_PARTIAL_FUNCTIONS(M_PAIR_NAME) M_TESTS(M_NAME)
    M_OPERATIONS(M_NAME) M_REDUCTIONS(M_NAME)
} Function;

#define M_TOTAL(name, function) static inline double m_##name(double x) { return function(x); }
#define M_PARTIAL(name, function) static inline double m_##name(double x) { \
        double y = function(x); \
        if (isnan(y) && !isnan(x)) m_hand_over(#name " gives a complex number"); \
        return y; }
M_TOTAL_FUNCTIONS(M_TOTAL)
M_PARTIAL_FUNCTIONS(M_PARTIAL)
// clang-format on

#define m_isnan(x) (isnan(x) != 0)
#define m_isinf(x) (isinf(x) != 0)
#define m_isfinite(x) (isfinite(x) != 0)
#define m_not(x) (!m_true(x))
#define m_and(x, y) (m_true(x) & m_true(y))
#define m_or(x, y) (m_true(x) | m_true(y))
#define m_xor(x, y) (m_true(x) != m_true(y))
#define m_atan2(y, x) atan2(y, x)
#define m_hypot(x, y) hypot(x, y)

/* Of two zeroes, Octave picks the second. */
static inline double m_max(double x, double y)
{
    return isnan(x) || y >= x ? y : x;
}

static inline double m_min(double x, double y)
{
    return isnan(x) || y <= x ? y : x;
}

double m_mod(double x, double y);
double m_rem(double x, double y);
double m_power(double x, double y);
double m_bits(Function function, double x, double y);
#define m_bitand(x, y) m_bits(M_bitand, x, y)
#define m_bitor(x, y) m_bits(M_bitor, x, y)
#define m_bitxor(x, y) m_bits(M_bitxor, x, y)
#define m_bitshift(x, y) m_bits(M_bitshift, x, y)

Value *m_map(Function function, Value *value);
Value *m_each(Function function, Value *left, Value *right);

/* Dimension 0 is the first that is not 1. */
Value *m_reduce(Function function, Value *value, double dimension);

/* max or min of one array. `position` may be NULL. */
Value *m_extreme(Function function, Value *value, Value **position);
Value *m_norm(Value *value);
Value *m_find(Value *value);

/* Octave does not transpose an operand of a product, and rounds otherwise. The texts compute it for
 * two operands, and for one with itself. M_APART says that they cannot share their storage. */
enum { M_LEFT_TRANSPOSED = 0, M_RIGHT_TRANSPOSED = 1, M_CONJUGATED = 2, M_APART = 4 };
Value *m_fused(Value *left, Value *right, int manner, const char *apart, const char *shared);
Value *m_mtimes(Value *left, Value *right);
Value *m_mrdivide(Value *left, Value *right);
Value *m_mpower(Value *left, Value *right);

// clang-format off
#define M_LIBRARY(X) \
    X(reshape) X(repmat) X(fliplr) X(flipud) X(circshift) X(sort) X(diff) X(cross) X(nnz) X(isequal)
// clang-format on
typedef enum { M_LIBRARY(M_NAME) } Library;
Value *m_library_with(Library function, int count, Value **arguments);
#define m_library(function, ...) m_library_with(function, M_LIST(Value *, __VA_ARGS__))

/* --- The engine --- */

/* Calls a function without effects, by its name or by the text of an anonymous one. */
Value *m_call_with(const char *function, int count, Value **arguments);
#define m_call(function, ...) m_call_with(function, M_LIST(Value *, __VA_ARGS__))
#define m_call_text(function) m_call_with(function, 0, NULL)

/* Likewise; gives a cell of so many results. */
Value *m_results_with(int wanted, const char *function, int count, Value **arguments);
#define m_results(wanted, function, ...)                                                           \
    m_results_with(wanted, function, M_LIST(Value *, __VA_ARGS__))

/* Calls a function that prints, once the loop has run to its end. */
void m_print_with(const char *function, int count, Value **arguments);
#define m_print(function, ...) m_print_with(function, M_LIST(Value *, __VA_ARGS__))
#define m_print_text(function) m_print_with(function, 0, NULL)

/* The engine's random numbers. Its generators end as if the plain loop had drawn them. */
typedef enum { M_rand, M_randn } Generator;
double m_random(Generator generator);
Value *m_randomized(Generator generator, Value *zeros);

/* Calls a function whose only effect is to draw from rand. */
Value *m_draw_with(const char *function, int count, Value **arguments);
#define m_draw(function, ...) m_draw_with(function, M_LIST(Value *, __VA_ARGS__))

#pragma GCC visibility pop

#endif
