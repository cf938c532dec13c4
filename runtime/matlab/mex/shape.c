/* Sizes, ranges, concatenation and conversion. */
#include "internal.h"

static void check_array(const Value *value)
{
    if (value->kind == M_OBJECT)
        m_hand_over("a function handle or an object is used");
}

static double measured(Value *value, size_t size)
{
    check_array(value);
    m_drop(value);
    return (double)size;
}

double m_numel(Value *value)
{
    return measured(value, value->count);
}

double m_length(Value *value)
{
    size_t longest = 0;
    for (int k = 0; k < M_RANK && value->count > 0; k++)
        longest = value->dims[k] > longest ? value->dims[k] : longest;
    return measured(value, longest);
}

double m_size(Value *value, double dimension)
{
    if (!is_whole(dimension) || dimension < 1)
        m_hand_over("a dimension is not a positive integer");
    return measured(value, dimension > M_RANK ? 1 : value->dims[(int)dimension - 1]);
}

double m_end(Value *value, int position, int count)
{
    size_t size = value->dims[position - 1];
    for (int k = position; position == count && k < M_RANK; k++)
        size *= value->dims[k];
    return measured(value, size);
}

Value *m_sizes(Value *value)
{
    size_t rank = M_RANK;
    while (rank > 2 && value->dims[rank - 1] == 1)
        rank--;
    Value *sizes = value_new(M_DOUBLE, SHAPE(1, rank), 1);
    for (size_t k = 0; k < rank; k++)
        sizes->data[k] = (double)value->dims[k];
    measured(value, 0);
    return sizes;
}

static bool is_negative_zero(double x)
{
    return x == 0 && signbit(x);
}

/* Where rounding decides on the last element, the engine is asked. */
Range m_any_range(double first, double step, double limit)
{
    if (!isfinite(first) || !isfinite(step) || isnan(limit))
        m_hand_over("a range is not finite");
    Range range = {first, step, first, 0, 0};
    if (step == 0 || (step > 0 ? limit < first : limit > first))
        return range;
    double steps = (limit - first) / step, fraction = steps - floor(steps);
    bool is_exact = is_whole(first) && is_whole(step) && is_whole(limit) && steps < 1e12 &&
                    fabs(first) + fabs(limit) < 1e14 && !is_negative_zero(limit);
    bool is_clear = steps < 1e9 && fraction > 1e-5 && fraction < 1 - 1e-5 &&
                    fabs(first) + fabs(limit) < 1e9 * fabs(step);
    if (isinf(limit)) {
        range.count = INT64_MAX;
    } else if (is_exact || is_clear) {
        range.count = (int64_t)steps + 1;
        range.last = steps < 1 ? first : first + (floor(steps) * step);
    } else {
        Value *all = m_call("@(a, b, c) a:b:c", m_double(first), m_double(step), m_double(limit));
        range.count = (int64_t)all->count;
        range.last = all->count > 0 ? all->data[all->count - 1] : first;
        m_drop(all);
    }
    return range;
}

Value *m_colon(double first, double step, double limit)
{
    Range range = m_range(first, step, limit);
    Value *row = value_new(M_DOUBLE, SHAPE(1, (size_t)range.count), 1);
    for (size_t i = 0; i < row->count; i++)
        m_next(&range, &row->data[i]);
    row->is_range = true;
    memcpy(row->bounds, (double[]){first, step, limit}, sizeof row->bounds);
    return row;
}

bool m_next_value(Range *range, Value **counter)
{
    double x = 0;
    bool goes_on = m_next(range, &x);
    if (goes_on || range->count == 0)
        m_set(counter, goes_on ? m_double(x) : value_new(M_DOUBLE, SHAPE(1, 0), 1));
    return goes_on;
}

Range m_columns(Value *array)
{
    if (array->count == 0 || array->kind >= M_STRUCT || !is_matrix(array))
        m_hand_over("a loop goes over something other than a full matrix with elements");
    return m_range(1, 1, (double)array->dims[1]);
}

Value *m_column(Value *array, double index)
{
    return m_index(array, m_all(), m_one(index));
}

static bool read_sizes(int count, Value **sizes, size_t *dims)
{
    size_t rank = 0;
    for (int i = 0; i < count; i++) {
        const Value *size = sizes[i];
        if (size->kind != M_DOUBLE || size->count == 0 || size->count != size->dims[1] ||
            (count > 1 && size->count != 1) || rank + size->count > M_RANK)
            return false;
        for (size_t k = 0; k < size->count; k++) {
            if (!is_whole(size->data[k]))
                return false;
            dims[rank++] = size->data[k] > 0 ? (size_t)size->data[k] : 0;
        }
    }
    dims[1] = rank == 1 ? dims[0] : dims[1];
    return true;
}

Value *m_filled_with(Class kind, double x, int count, Value **sizes)
{
    size_t dims[M_RANK] = {1, 1, 1, 1};
    if (!read_sizes(count, sizes, dims)) {
        const char *name = x == 0 ? "zeros" : "ones";
        if (kind == M_LOGICAL)
            name = x == 0 ? "false" : "true";
        return m_call_with(name, count, sizes);
    }
    Value *array = value_new(kind, dims, 1);
    for (size_t i = 0; i < array->count; i++)
        array->data[i] = x;
    value_drop_all(count, sizes);
    return array;
}

/* The class and size of a concatenation; false if it is not a plain one. */
static bool plan_join(int dimension, int count, Value **parts, Class *kind, size_t *dims)
{
    bool is_first = true;
    for (int i = 0; i < count; i++) {
        const Value *part = parts[i];
        bool mixes = part->kind <= M_LOGICAL && *kind <= M_LOGICAL;
        if (part->kind > M_CELL || !is_matrix(part) || (part->kind != *kind && !mixes))
            return false;
        *kind = part->kind == M_DOUBLE ? M_DOUBLE : *kind;
        if (is_null(part))
            continue;
        if (part->count == 0 || (!is_first && part->dims[!dimension] != dims[!dimension]))
            return false;
        dims[!dimension] = part->dims[!dimension];
        dims[dimension] += part->dims[dimension];
        is_first = false;
    }
    return true;
}

/* Octave chooses the class of all rows at once, and here each has been given its own. */
static void check_rows(int count, Value **rows)
{
    for (int i = 0; i < count; i++)
        for (int k = 0; k < count; k++) {
            Class kind = rows[i]->kind, other = rows[k]->kind;
            if (kind != other && !is_null(rows[k]) &&
                (kind == M_CHAR || kind == M_CELL || (kind >= M_SINGLE && is_integer(other))))
                m_hand_over("rows of different classes are joined");
        }
}

Value *m_join(int dimension, int count, Value **parts)
{
    Class kind = parts[0]->kind;
    size_t dims[M_RANK] = {0, 0, 1, 1}, done = 0;
    if (!plan_join(dimension, count, parts, &kind, dims)) {
        check_rows(dimension == 0 ? count : 0, parts);
        return m_call_with(dimension ? "@(varargin) [varargin{:}]" : "vertcat", count, parts);
    }
    Value *whole = value_like(parts[0], dims);
    whole->kind = kind;
    for (int i = 0; i < count; i++) {
        const Value *part = parts[i];
        whole->is_double_quoted &= part->is_double_quoted;
        if (dimension == 1)
            value_copy(whole, done, part, 0, part->count);
        for (size_t k = 0; dimension == 0 && k < part->dims[1]; k++)
            value_copy(whole, done + (k * dims[0]), part, k * part->dims[0], part->dims[0]);
        done += dimension == 1 ? part->count : part->dims[0];
    }
    value_drop_all(count, parts);
    return whole;
}

void m_append(Value **array, int dimension, Value *value)
{
    Value *old = m_defined(*array);
    if (old->kind != M_DOUBLE || value->kind != M_DOUBLE || old == value || old->count == 0 ||
        !is_matrix(old) || !is_matrix(value) || old->dims[!dimension] != value->dims[!dimension] ||
        (dimension == 0 && old->dims[1] != 1)) {
        m_set(array, m_join(dimension, 2, (Value *[]){old, value}));
        return;
    }
    size_t dims[M_RANK] = {old->dims[0], old->dims[1], 1, 1}, count = old->count;
    dims[dimension] += value->dims[dimension];
    value_resize(value_own(array), dims);
    value_copy(*array, count, value, 0, value->count);
    m_drop(value);
}

Value *m_transpose(Value *value, bool conjugates)
{
    if (value->kind >= M_FOREIGN || !is_matrix(value))
        return m_call(conjugates ? "ctranspose" : "transpose", value);
    size_t rows = value->dims[0], columns = value->dims[1];
    Value *result = value_like(value, SHAPE(columns, rows));
    if (is_vector(value))
        value_copy(result, 0, value, 0, value->count);
    for (size_t k = 0; !is_vector(value) && k < columns; k++)
        for (size_t i = 0; i < rows; i++)
            value_copy(result, k + (i * columns), value, i + (k * rows), 1);
    for (size_t i = 0; conjugates && value->kind == M_COMPLEX && i < value->count; i++)
        result->data[(2 * i) + 1] = -result->data[(2 * i) + 1];
    m_drop(value);
    return result;
}

Value *m_convert(Class kind, Value *value)
{
    if (value->kind == kind)
        return value;
    bool is_plain = value->kind <= M_UINT64 && (kind != M_LOGICAL || value->kind != M_CHAR);
    for (size_t i = 0; is_plain && i < value->count; i++)
        is_plain = kind >= M_INT64 ? fabs(value->data[i]) < M_EXACT
                                   : kind != M_LOGICAL || !isnan(value->data[i]);
    if (!is_plain)
        return m_call(class_names[kind], value);
    Value *result = value_new(kind, value->dims, 1);
    for (size_t i = 0; i < value->count; i++)
        result->data[i] =
            kind == M_LOGICAL ? value->data[i] != 0 : value_saturate(kind, value->data[i]);
    m_drop(value);
    return result;
}

static Class integer_class_named(const Value *name)
{
    for (Class kind = M_INT8; name->kind == M_CHAR && kind <= M_UINT32; kind++) {
        size_t i = 0;
        while (i < name->count && class_names[kind][i] && name->data[i] == class_names[kind][i])
            i++;
        if (i == name->count && !class_names[kind][i])
            return kind;
    }
    return M_FOREIGN;
}

/* Cuts one integer into as wide or narrower ones. */
Value *m_typecast(Value *value, Value *class_name)
{
    Class kind = integer_class_named(class_name);
    if (__BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__ || !is_integer(value->kind) ||
        value->count != 1 || kind == M_FOREIGN || (kind - M_INT8) / 2 > (value->kind - M_INT8) / 2)
        return m_call("typecast", value, class_name);
    size_t width = 8U << ((kind - M_INT8) / 2), whole = 8U << ((value->kind - M_INT8) / 2);
    Value *pieces = value_new(kind, SHAPE(1, whole / width), 1);
    for (size_t i = 0; i < pieces->count; i++) {
        uint64_t piece = ((uint64_t)(int64_t)value->data[0] >> (i * width)) & ((1ULL << width) - 1);
        bool is_negative = (kind - M_INT8) % 2 == 0 && piece >> (width - 1);
        pieces->data[i] = (double)piece - (is_negative ? (double)(1ULL << width) : 0);
    }
    m_drop(value);
    m_drop(class_name);
    return pieces;
}
