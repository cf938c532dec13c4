/* Sums, extremes and the like, in the order in which Octave takes the elements. */
#include "internal.h"

#define REDUCTION_TEXT(name) #name,
static const char *const reduction_names[] = {M_REDUCTIONS(REDUCTION_TEXT)};

static double reduce_line(Function function, const double *line, size_t stride, size_t count)
{
    double total = function == M_prod || function == M_all;
    for (size_t i = 0; i < count; i++) {
        double x = line[i * stride];
        if (function == M_sum || function == M_mean)
            total += x;
        else if (function == M_prod)
            total *= x;
        else if (function == M_any ? x != 0 : x == 0)
            return function == M_any;
    }
    return function == M_mean ? total / (double)count : total;
}

static bool is_reducible(Function function, const Value *value)
{
    bool is_test = function == M_any || function == M_all;
    if (value->kind > M_LOGICAL || !is_matrix(value) || (value->count == 0 && !is_vector(value)))
        return false;
    for (size_t i = 0; is_test && i < value->count; i++)
        if (isnan(value->data[i]))
            return false;
    return value->count > 0 || function == M_sum || is_test;
}

Value *m_reduce(Function function, Value *value, double dimension)
{
    const char *name = reduction_names[function - M_sum];
    if (!is_reducible(function, value) || (dimension != 0 && dimension != 1 && dimension != 2))
        return dimension == 0 ? m_call(name, value) : m_call(name, value, m_double(dimension));
    int along = dimension == 0 ? value->dims[0] == 1 : (int)dimension - 1;
    size_t length = value->dims[along], lines = value->dims[!along];
    size_t stride = along ? lines : 1, apart = along ? 1 : length;
    size_t dims[M_RANK] = {value->dims[0], value->dims[1], 1, 1};
    dims[along] = function == M_cumsum ? length : 1;
    Value *result =
        value_new(function == M_any || function == M_all ? M_LOGICAL : M_DOUBLE, dims, 1);
    for (size_t k = 0; k < lines; k++) {
        const double *line = value->data + (k * apart);
        double *totals = result->data + (k * apart);
        if (function != M_cumsum)
            result->data[k] = reduce_line(function, line, stride, length);
        for (size_t i = 0; function == M_cumsum && i < length; i++)
            totals[i * stride] = i ? totals[(i - 1) * stride] + line[i * stride] : line[0];
    }
    m_drop(value);
    return result;
}

/* The first of equal ones; NaN counts only if there is nothing else. */
Value *m_extreme(Function function, Value *value, Value **position)
{
    const char *name = function == M_max ? "max" : "min";
    if ((value->kind != M_DOUBLE && !is_integer(value->kind)) || !is_vector(value) ||
        value->count == 0) {
        if (!position)
            return m_call(name, value);
        Value *both = m_results(2, name, value);
        m_set(position, both->items[1]);
        return m_content(both, m_one(1));
    }
    const double *data = value->data;
    size_t best = 0;
    for (size_t i = 1; i < value->count; i++)
        if ((function == M_max ? data[i] > data[best] : data[i] < data[best]) ||
            (isnan(data[best]) && !isnan(data[i])))
            best = i;
    Value *result = m_scalar(value->kind, data[best]);
    m_drop(value);
    if (position)
        m_set(position, m_double((double)best + 1));
    return result;
}

/* Octave sums squares in units of the largest element so far, against overflow. */
Value *m_norm(Value *value)
{
    if (value->kind != M_DOUBLE || !is_vector(value) || value->count == 0)
        return m_call("norm", value);
    double unit = 0, squares = 1;
    for (size_t i = 0; i < value->count; i++) {
        double size = fabs(value->data[i]), ratio = size > unit ? unit / size : size / unit;
        if (size == unit)
            squares += 1;
        else if (size > unit)
            squares = (squares * (ratio * ratio)) + 1;
        else if (size != 0)
            squares += ratio * ratio;
        unit = size > unit ? size : unit;
    }
    m_drop(value);
    return m_double(unit * sqrt(squares));
}

Value *m_find(Value *value)
{
    if (value->kind > M_UINT64 || !is_matrix(value) || value->count == 0)
        return m_call("find", value);
    Value *positions = index_positions(value);
    m_drop(value);
    return positions;
}
