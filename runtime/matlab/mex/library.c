/* Common functions on small arrays, most of which Octave interprets. Each gives NULL for whatever
 * is unusual, and the engine is then called. */
#include "internal.h"

static bool is_size(const Value *value)
{
    return value->kind == M_DOUBLE && value->count == 1 && is_whole(value->data[0]) &&
           value->data[0] >= 1 && value->data[0] < 1e9;
}

/* The dimension along which a function works unless it is told. */
static int first_long_dimension(const Value *matrix)
{
    return matrix->dims[0] == 1 && matrix->dims[1] > 1;
}

static Value *own_reshape(int count, Value **arguments)
{
    const Value *array = arguments[0];
    size_t dims[M_RANK] = {1, 1, 1, 1}, known = 1;
    int open = -1;
    for (int k = 0; k < count - 1; k++) {
        const Value *size = arguments[k + 1];
        if (k == M_RANK || (!is_size(size) && (open >= 0 || !is_null(size))))
            return NULL;
        open = is_null(size) ? k : open;
        dims[k] = is_null(size) ? 1 : (size_t)size->data[0];
        known *= dims[k];
        if (known > array->count)
            return NULL;
    }
    if (count < 3 || (open < 0 ? known != array->count : array->count % known != 0))
        return NULL;
    if (open >= 0)
        dims[open] = array->count / known;
    Value *result = value_like(array, dims);
    value_copy(result, 0, array, 0, array->count);
    return result;
}

/* Element (i, k) of the result is the matrix's at (first[0] + i * step[0], first[1] + k * step[1]),
 * where both wrap around. */
static Value *wrapped(const Value *matrix, const size_t *dims, const size_t *first,
                      const size_t *step)
{
    const size_t rows = matrix->dims[0], columns = matrix->dims[1];
    Value *result = value_like(matrix, dims);
    double *out = result->data;
    for (size_t k = 0, column = first[1]; k < dims[1]; k++, column = (column + step[1]) % columns)
        for (size_t i = 0, row = first[0]; i < dims[0]; i++) {
            *out++ = matrix->data[row + (column * rows)];
            row += step[0];
            row -= row >= rows ? rows : 0;
        }
    return result;
}

static Value *own_repmat(int count, Value **arguments)
{
    const Value *matrix = arguments[0];
    if (count != 3 || !is_size(arguments[1]) || !is_size(arguments[2]))
        return NULL;
    return wrapped(matrix,
                   SHAPE(matrix->dims[0] * (size_t)arguments[1]->data[0],
                         matrix->dims[1] * (size_t)arguments[2]->data[0]),
                   SHAPE(0, 0), SHAPE(1, 1));
}

static Value *own_fliplr(int count, Value **arguments)
{
    const size_t *dims = arguments[0]->dims;
    return count == 1 ? wrapped(arguments[0], dims, SHAPE(0, dims[1] - 1), SHAPE(1, dims[1] - 1))
                      : NULL;
}

static Value *own_flipud(int count, Value **arguments)
{
    const size_t *dims = arguments[0]->dims;
    return count == 1 ? wrapped(arguments[0], dims, SHAPE(dims[0] - 1, 0), SHAPE(dims[0] - 1, 1))
                      : NULL;
}

static Value *own_circshift(int count, Value **arguments)
{
    const Value *matrix = arguments[0], *shifts = arguments[count > 1];
    size_t first[2] = {0, 0};
    if (count < 2 || count > 3 || shifts->kind != M_DOUBLE || shifts->count == 0 ||
        shifts->count > (size_t)(4 - count) || !is_vector(shifts) ||
        (count == 3 && (!is_size(arguments[2]) || arguments[2]->data[0] > 2)))
        return NULL;
    const int along = count == 3 ? (int)arguments[2]->data[0] - 1 : first_long_dimension(matrix);
    for (size_t i = 0; i < shifts->count; i++) {
        const size_t k = shifts->count == 1 ? (size_t)along : i;
        const int64_t length = (int64_t)matrix->dims[k];
        if (!is_whole(shifts->data[i]))
            return NULL;
        first[k] = (size_t)((length - ((int64_t)shifts->data[i] % length)) % length);
    }
    return wrapped(matrix, matrix->dims, first, SHAPE(1, 1));
}

/* Merges runs, so that the two zeroes keep their order. */
static void sort_numbers(double *numbers, double *spare, size_t count)
{
    const size_t half = count / 2;
    if (count < 2)
        return;
    sort_numbers(numbers, spare, half);
    sort_numbers(numbers + half, spare, count - half);
    if (numbers[half - 1] <= numbers[half])
        return;
    memcpy(spare, numbers, half * sizeof *spare);
    for (size_t left = 0, right = half, to = 0; left < half; to++)
        numbers[to] =
            right < count && numbers[right] < spare[left] ? numbers[right++] : spare[left++];
}

static Value *own_sort(int count, Value **arguments)
{
    const Value *vector = arguments[0];
    if (count != 1 || !is_vector(vector) || vector->is_range || has_nan(vector))
        return NULL;
    Value *result = value_like(vector, vector->dims), *spare = value_like(vector, vector->dims);
    value_copy(result, 0, vector, 0, vector->count);
    sort_numbers(result->data, spare->data, result->count);
    m_drop(spare);
    return result;
}

static Value *own_diff(int count, Value **arguments)
{
    const Value *vector = arguments[0];
    if (count != 1 || vector->kind != M_DOUBLE || !is_vector(vector) || vector->count < 2)
        return NULL;
    const size_t length = vector->count - 1;
    Value *result = value_like(vector, vector->dims[0] == 1 ? SHAPE(1, length) : SHAPE(length, 1));
    for (size_t i = 0; i < length; i++)
        result->data[i] = vector->data[i + 1] - vector->data[i];
    return result;
}

static Value *own_cross(int count, Value **arguments)
{
    const Value *a = arguments[0], *b = arguments[count - 1];
    if (count != 2 || a->kind != M_DOUBLE || b->kind != M_DOUBLE || a->count != 3 ||
        memcmp(a->dims, b->dims, sizeof a->dims) != 0)
        return NULL;
    Value *result = value_like(a, a->dims);
    for (int i = 0; i < 3; i++) {
        const int next = (i + 1) % 3, last = (i + 2) % 3;
        result->data[i] = (a->data[next] * b->data[last]) - (a->data[last] * b->data[next]);
    }
    return result;
}

static Value *own_nnz(int count, Value **arguments)
{
    size_t found = 0;
    for (size_t i = 0; i < arguments[0]->count; i++)
        found += arguments[0]->data[i] != 0;
    return count == 1 ? m_double((double)found) : NULL;
}

static Value *own_isequal(int count, Value **arguments)
{
    const Value *a = arguments[0], *b = arguments[count - 1];
    if (count != 2 || a->kind > M_LOGICAL || b->kind > M_LOGICAL)
        return NULL;
    bool is_equal = memcmp(a->dims, b->dims, sizeof a->dims) == 0;
    for (size_t i = 0; is_equal && i < a->count; i++)
        is_equal = a->data[i] == b->data[i];
    return m_logical(is_equal);
}

#define LIBRARY_ENTRY(name) {#name, own_##name},
static const struct {
    const char *name;
    Value *(*compute)(int count, Value **arguments);
} library[] = {M_LIBRARY(LIBRARY_ENTRY)};

Value *m_library_with(Library function, int count, Value **arguments)
{
    const Value *first = arguments[0];
    const bool is_plain =
        first->kind <= M_UINT64 && first->kind != M_CHAR && first->count > 0 && is_matrix(first);
    Value *result = is_plain ? library[function].compute(count, arguments) : NULL;
    if (!result)
        return m_call_with(library[function].name, count, arguments);
    value_drop_all(count, arguments);
    return result;
}
