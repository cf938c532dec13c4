/* Making, sharing and freeing values. */
#include "internal.h"

static Value *made_values, *free_values;

void *value_allocate(void *old, size_t count, size_t size)
{
    void *memory = count < (size_t)1 << 44 ? realloc(old, (count * size) + 1) : NULL;
    if (!memory)
        m_hand_over("there is not enough memory");
    return memory;
}

static size_t count_of(const size_t *dims)
{
    if ((double)dims[0] * (double)dims[1] * (double)dims[2] * (double)dims[3] > 1e13)
        m_hand_over("there is not enough memory");
    return dims[0] * dims[1] * dims[2] * dims[3];
}

/* A freed value keeps storage of moderate size, for the next one. */
static Value *take_value(void)
{
    Value *value = free_values;
    if (value) {
        free_values = value->next_free;
        return value;
    }
    value = value_allocate(NULL, 1, sizeof *value);
    *value = (Value){.data = value->small, .room = M_SMALL, .next_made = made_values};
    made_values = value;
    return value;
}

static void free_storage(Value *value)
{
    if (value->data != value->small && !value->borrows_data)
        free(value->data);
    value->data = value->small;
    value->room = M_SMALL;
    value->borrows_data = false;
}

Value *value_new(Class kind, const size_t *dims, size_t width)
{
    Value *value = take_value();
    size_t count = count_of(dims);
    if (count * width > value->room) {
        free_storage(value);
        value->data = value_allocate(NULL, count * width, sizeof(double));
        value->room = count * width;
    }
    value->kind = kind;
    value->count = count;
    value->width = width;
    memcpy(value->dims, dims, sizeof value->dims);
    return value;
}

Value *value_zeroed(Class kind, const size_t *dims, size_t width)
{
    Value *value = value_new(kind, dims, width);
    memset(value->data, 0, value->count * width * sizeof(double));
    return value;
}

Value *value_like(const Value *model, const size_t *dims)
{
    Value *value =
        (is_container(model) ? value_zeroed : value_new)(model->kind, dims, model->width);
    value->fields = m_hold(model->fields);
    value->is_double_quoted = model->is_double_quoted;
    return value;
}

Value *m_scalar(Class kind, double x)
{
    Value *value = take_value();
    value->kind = kind;
    value->count = value->width = value->dims[0] = value->dims[1] = 1;
    value->dims[2] = value->dims[3] = 1;
    value->data[0] = x;
    return value;
}

static void forget_twin(Value *value)
{
    if (value->owns_twin)
        mxDestroyArray(value->twin);
    value->twin = NULL;
    value->owns_twin = false;
}

void m_free(Value *value)
{
    enum { MOST_KEPT = 1 << 16 };
    if (value->kind >= M_CELL) {
        for (size_t i = 0; i < value->count * value->width; i++)
            m_release(value->items[i]);
        m_release(value->fields);
        sparse_free(value);
        value->fields = NULL;
        value->is_special = false;
    }
    if (value->twin)
        forget_twin(value);
    if (value->borrows_data || value->room > MOST_KEPT)
        free_storage(value);
    value->name = NULL;
    value->is_range = value->is_double_quoted = false;
    value->next_free = free_values;
    free_values = value;
}

/* The engine frees its own arrays when the function returns. */
void value_free_all(void)
{
    while (made_values) {
        Value *value = made_values;
        made_values = value->next_made;
        sparse_free(value);
        free_storage(value);
        free(value);
    }
    free_values = NULL;
}

/* One value may be in the list twice. */
void value_drop_all(int count, Value **values)
{
    for (int i = 0; i < count; i++)
        m_hold(values[i]);
    for (int i = 0; i < count; i++)
        m_release(values[i]);
}

void value_copy(Value *to, size_t at, const Value *from, size_t offset, size_t count)
{
    size_t width = to->width;
    if (is_container(to))
        for (size_t i = 0; i < count * width; i++)
            m_set(&to->items[(at * width) + i], from->items[(offset * width) + i]);
    else if (count * width == 1)
        to->data[at] = from->data[offset];
    else
        memmove(to->data + (at * width), from->data + (offset * width),
                count * width * sizeof(double));
}

Value *value_own(Value **place)
{
    Value *value = *place;
    if (value->holders > 1 || value->borrows_data) {
        Value *copy = value_like(value, value->dims);
        value_copy(copy, 0, value, 0, value->count);
        return m_set(place, copy);
    }
    forget_twin(value);
    value->is_range = false;
    return value;
}

/* Whether the elements stay where they are, since only the last dimension that counts grows. */
static bool grows_at_end(const Value *value, const size_t *dims)
{
    int last = M_RANK - 1;
    while (last > 0 && value->dims[last] == 1)
        last--;
    return value->count == 0 || memcmp(value->dims, dims, (size_t)last * sizeof *dims) == 0;
}

void value_resize(Value *value, const size_t *dims)
{
    size_t count = count_of(dims), width = value->width, size = width * sizeof(double);
    bool stays = grows_at_end(value, dims);
    if (stays && count * width <= value->room) {
        memset(value->data + (value->count * width), 0, (count - value->count) * size);
    } else {
        size_t room = (count + (stays ? value->count : 0)) * width + M_SMALL;
        double *data = memset(value_allocate(NULL, room, sizeof(double)), 0, count * size);
        const size_t *old = value->dims;
        for (size_t at = 0, column = 0; at < value->count; at += old[0], column++) {
            size_t page = column / old[1];
            size_t to =
                (column % old[1]) + (dims[1] * ((page % old[2]) + (dims[2] * (page / old[2]))));
            memcpy(data + (to * dims[0] * width), value->data + (at * width), old[0] * size);
        }
        free_storage(value);
        value->data = data;
        value->room = room;
    }
    value->count = count;
    memcpy(value->dims, dims, sizeof value->dims);
}

Value *value_widened(Value *value)
{
    Value *wide = value_zeroed(M_COMPLEX, value->dims, 2);
    for (size_t i = 0; i < value->count; i++)
        wide->data[2 * i] = value->data[i];
    m_drop(value);
    return wide;
}

/* Octave makes a value real as soon as its imaginary part is zero. */
Value *value_narrowed(Value *value)
{
    if (value->kind != M_COMPLEX)
        return value;
    for (size_t i = 0; i < value->count; i++)
        if (value->data[(2 * i) + 1] != 0)
            return value;
    Value *real = value_new(M_DOUBLE, value->dims, 1);
    for (size_t i = 0; i < value->count; i++)
        real->data[i] = value->data[2 * i];
    m_drop(value);
    return real;
}

double value_saturate(Class kind, double x)
{
    static const double least[] = {-128, 0, -32768, 0, -2147483648.0, 0, -INFINITY, 0};
    static const double most[] = {127,          255,          32767,    65535,
                                  2147483647.0, 4294967295.0, INFINITY, INFINITY};
    if (!is_integer(kind))
        return kind == M_SINGLE ? (float)x : x;
    x = isnan(x) ? 0 : x;
    x = x < least[kind - M_INT8] ? least[kind - M_INT8] : x;
    x = x > most[kind - M_INT8] ? most[kind - M_INT8] : x;
    return (is_whole(x) ? x : round(x)) + 0.0;
}

double m_number(Value *value, Class widest)
{
    if (value->kind > widest || value->count != 1)
        m_hand_over("a value is not a real scalar of class double");
    double x = value->data[0];
    if (widest == M_CHAR && m_is_high_character(value->kind, x))
        m_hand_over("a character beyond ASCII is an operand");
    m_drop(value);
    return x;
}

Value *m_imaginary(double x)
{
    Value *value = value_zeroed(M_COMPLEX, SHAPE(1, 1), 2);
    value->data[1] = x;
    return value_narrowed(value);
}

Value *m_empty(void)
{
    return value_new(M_DOUBLE, SHAPE(0, 0), 1);
}

Value *m_no_cells(void)
{
    return value_new(M_CELL, SHAPE(0, 0), 1);
}

Value *m_cell_of(int count, Value **parts)
{
    Value *cells = value_new(M_CELL, SHAPE(1, (size_t)count), 1);
    for (int i = 0; i < count; i++)
        cells->items[i] = m_hold(parts[i]);
    return cells;
}
