/* Subscripts: reading, storing, growing and deleting. The engine does whatever is unusual. */
#include "internal.h"

/* Checked subscripts of an array. */
typedef struct {
    int count;
    Subscript *subscripts;
    size_t dims[M_RANK];    /* of the array, as that many subscripts see it */
    size_t lengths[M_RANK]; /* of the subscripts */
    size_t reach[M_RANK];   /* the larger of the dimension and the largest subscript */
    size_t total;
    bool is_inside;
} Selection;

Subscript m_span(double first, double step, double limit)
{
    if (!is_whole(first) || !is_whole(step) || !is_whole(limit))
        return m_each_of(m_colon(first, step, limit));
    return (Subscript){
        .first = first, .step = step, .count = (size_t)m_range(first, step, limit).count};
}

Value *index_positions(const Value *mask)
{
    size_t count = 0;
    for (size_t i = 0; i < mask->count; i++)
        count += mask->data[i] != 0;
    Value *list = value_new(M_DOUBLE, mask->dims[0] == 1 ? SHAPE(1, count) : SHAPE(count, 1), 1);
    if (mask->count == 1)
        list->dims[0] = count;
    count = 0;
    for (size_t i = 0; i < mask->count; i++)
        if (mask->data[i] != 0)
            list->data[count++] = (double)i + 1;
    return list;
}

/* The largest of a subscript, or -1 if it is an unusual one. */
static double check_subscript(Subscript *subscript, size_t dimension)
{
    Value *list = subscript->list;
    if (!list) {
        subscript->count = subscript->is_all ? dimension : subscript->count;
        if (subscript->count == 0)
            return 0;
        double first = subscript->first,
               last = first + ((double)(subscript->count - 1) * subscript->step);
        if (!is_whole(first) || first < 1 || last < 1)
            return -1;
        return first > last ? first : last;
    }
    if (list->kind > M_UINT64 || list->kind == M_CHAR || !is_matrix(list))
        return -1;
    if (list->kind == M_LOGICAL) {
        if (list->count != dimension || list->count < 2)
            return -1;
        subscript->list = m_hold(index_positions(list));
        m_release(list);
        list = subscript->list;
    }
    double largest = 0;
    subscript->count = list->count;
    for (size_t i = 0; i < list->count; i++) {
        if (!is_whole(list->data[i]) || list->data[i] < 1)
            return -1;
        largest = list->data[i] > largest ? list->data[i] : largest;
    }
    return largest;
}

static void hold_subscripts(int count, Subscript *subscripts)
{
    for (int k = 0; k < count; k++)
        m_hold(subscripts[k].list);
}

static void release_subscripts(int count, Subscript *subscripts)
{
    for (int k = 0; k < count; k++)
        m_release(subscripts[k].list);
}

static bool select_in(const Value *array, int count, Subscript *subscripts, Selection *selection)
{
    *selection = (Selection){count, subscripts, {1, 1, 1, 1}, {1, 1, 1, 1}, {1, 1, 1, 1}, 1, true};
    for (int k = 0; k < M_RANK; k++)
        selection->dims[k < count ? k : count - 1] *= array->dims[k];
    for (int k = 0; k < count; k++) {
        double largest = check_subscript(&subscripts[k], selection->dims[k]);
        if (largest < 0)
            return false;
        bool is_inside = (size_t)largest <= selection->dims[k];
        selection->reach[k] = is_inside ? selection->dims[k] : (size_t)largest;
        selection->lengths[k] = subscripts[k].count;
        selection->total *= subscripts[k].count;
        selection->is_inside &= is_inside;
    }
    return true;
}

/* Moves the selected elements of `array`, whose dimensions are the selection's reach, to or from
 * `other`. A scalar that is stored goes to all. */
static void transfer(Value *array, Value *other, const Selection *selection, bool stores)
{
    const Subscript *subscripts = selection->subscripts;
    size_t rows = selection->lengths[0], stride = other->count == 1 ? 0 : 1;
    bool is_run = !subscripts[0].list && subscripts[0].step == 1 && stride == 1;
    size_t run = is_run ? rows : 1, positions[M_RANK] = {0};
    for (size_t done = 0; done < selection->total; done += rows) {
        size_t start = 0;
        for (int k = selection->count - 1; k > 0; k--)
            start = (start + subscript_at(&subscripts[k], positions[k])) * selection->reach[k - 1];
        for (size_t i = 0; i < rows; i += run) {
            size_t offset = start + subscript_at(&subscripts[0], i);
            if (stores)
                value_copy(array, offset, other, (done + i) * stride, run);
            else
                value_copy(other, done + i, array, offset, run);
        }
        for (int k = 1; k < selection->count && ++positions[k] == selection->lengths[k]; k++)
            positions[k] = 0;
    }
}

/* The argument that subsref and subsasgn take. */
static Value *described(int count, const Subscript *subscripts)
{
    Value *lists[M_RANK], *description = NULL;
    for (int k = 0; k < count; k++) {
        const Subscript *own = &subscripts[k];
        lists[k] = own->is_all ? m_text(":") : own->list;
        if (lists[k])
            continue;
        lists[k] = value_new(M_DOUBLE, SHAPE(1, own->count), 1);
        for (size_t i = 0; i < own->count; i++)
            lists[k]->data[i] = own->first + ((double)i * own->step);
    }
    m_set(m_field_place(&description, "type"), m_text("()"));
    m_set(m_field_place(&description, "subs"), m_cell_of(count, lists));
    return m_yield(description);
}

/* One subscript gives its own shape, but a vector's elements keep their orientation. */
static void shape_linear(const Value *array, const Subscript *subscript, size_t *dims)
{
    if (subscript->is_all)
        return;
    if (subscript->list)
        memcpy(dims, subscript->list->dims, M_RANK * sizeof *dims);
    else
        memcpy(dims, SHAPE(1, subscript->count), M_RANK * sizeof *dims);
    if (array->count != 1 && is_vector(array) && (dims[0] == 1 || dims[1] == 1)) {
        dims[array->dims[1] == 1] = 1;
        dims[array->dims[1] != 1] = subscript->count;
    }
}

/* The offset of the one element that the subscripts plainly name, or -1. */
static int64_t single_offset(const Value *array, int count, const Subscript *subscripts)
{
    double indices[M_RANK] = {0};
    for (int k = 0; k < count; k++) {
        const Value *list = subscripts[k].list;
        if (list ? list->count != 1 || (list->kind != M_DOUBLE && !is_integer(list->kind))
                 : subscripts[k].is_all || subscripts[k].count != 1)
            return -1;
        indices[k] = list ? list->data[0] : subscripts[k].first;
    }
    return m_offset(array, count, indices);
}

Value *m_index_by(Value *array, int count, Subscript *subscripts)
{
    Selection selection;
    Value *result = NULL;
    int64_t offset = array->kind <= M_UINT64 ? single_offset(array, count, subscripts) : -1;
    m_hold(array);
    hold_subscripts(count, subscripts);
    if (offset >= 0) {
        result = m_scalar(array->kind, array->data[offset]);
        result->is_double_quoted = array->is_double_quoted;
    } else if (array->kind < M_FOREIGN && array->count > 0 &&
               select_in(array, count, subscripts, &selection) && selection.is_inside &&
               (count > 1 || is_matrix(array) || selection.total == 1 || subscripts->is_all)) {
        size_t dims[M_RANK];
        memcpy(dims, selection.lengths, sizeof dims);
        if (count == 1)
            shape_linear(array, subscripts, dims);
        result = value_like(array, dims);
        transfer(array, result, &selection, false);
        result = value_narrowed(result);
    } else if (array->is_special && single_offset(array, count, subscripts) < 0) {
        m_hand_over("a part of a diagonal or a permutation matrix is taken");
    } else {
        result = m_call("subsref", array, described(count, subscripts));
    }
    release_subscripts(count, subscripts);
    m_release(array);
    return result;
}

/* The size that a store gives the array; false if it cannot grow so, or not plainly. */
static bool plan_growth(const Value *array, const Selection *selection, size_t *dims)
{
    memcpy(dims, selection->is_inside ? array->dims : selection->reach, M_RANK * sizeof *dims);
    if (selection->is_inside)
        return true;
    if (selection->count > 1)
        return memcmp(array->dims, selection->dims, sizeof array->dims) == 0;
    if (array->dims[0] <= 1) {
        dims[1] = dims[0];
        dims[0] = 1;
    }
    return is_vector(array) ? array->dims[0] > 0
                            : is_matrix(array) && array->dims[0] + array->dims[1] == 0;
}

/* Dimensions of 1 do not count. */
static bool conforms(const Value *value, const Selection *selection)
{
    if (value->count == 1 || selection->count == 1 || value->count != selection->total)
        return value->count == 1 || value->count == selection->total;
    for (int i = 0, k = 0; i < M_RANK; i++) {
        if (value->dims[i] == 1)
            continue;
        while (k < M_RANK && selection->lengths[k] == 1)
            k++;
        if (k == M_RANK || selection->lengths[k] != value->dims[i])
            return false;
        k++;
    }
    return true;
}

static bool has_same_fields(const Value *a, const Value *b)
{
    for (size_t k = 0; a->fields != b->fields && a->width == b->width && k < a->width; k++) {
        const Value *x = a->fields->items[k], *y = b->fields->items[k];
        if (x->count != y->count || memcmp(x->data, y->data, x->count * sizeof(double)) != 0)
            return false;
    }
    return a->width == b->width;
}

static bool is_ascii_code(const Value *value)
{
    return value->kind == M_DOUBLE && value->count == 1 && is_whole(value->data[0]) &&
           value->data[0] >= 0 && value->data[0] < 128;
}

/* Gives the value the array's class, or a real array the value's. Returns whether they now agree.
 */
static bool match_classes(Value **array, Value **value)
{
    Class to = (*array)->kind, from = (*value)->kind;
    const bool takes_numbers = to == M_DOUBLE || is_integer(to) || to == M_SINGLE;
    if (to == M_DOUBLE && from == M_COMPLEX)
        m_set(array, value_widened(*array));
    else if (to == M_COMPLEX && from == M_DOUBLE)
        m_set(value, value_widened(*value));
    else if ((to == M_CHAR ? is_ascii_code(*value) : takes_numbers && from <= M_LOGICAL) &&
             (*array)->count > 0)
        m_set(value, to == M_CHAR ? m_scalar(to, fabs((*value)->data[0])) : m_convert(to, *value));
    return (*array)->kind == (*value)->kind && to < M_FOREIGN &&
           (to != M_STRUCT || has_same_fields(*array, *value));
}

static bool store_plainly(Value **array, Value **value, int count, Subscript *subscripts)
{
    Selection selection;
    size_t dims[M_RANK];
    if (!select_in(*array, count, subscripts, &selection) || !conforms(*value, &selection))
        return false;
    if (selection.total == 0)
        return selection.is_inside && (*array)->count > 0 && (*array)->kind == M_DOUBLE &&
               (*value)->kind == M_DOUBLE;
    if (!plan_growth(*array, &selection, dims) || !match_classes(array, value))
        return false;
    value_own(array);
    if (!selection.is_inside)
        value_resize(*array, dims);
    transfer(*array, *value, &selection, true);
    if ((*array)->kind == M_COMPLEX && (*value)->data[(2 * (*value)->count) - 1] == 0)
        m_set(array, value_narrowed(*array));
    return true;
}

void m_store_by(Value **array, Value *value, int count, Subscript *subscripts)
{
    m_hold(value);
    hold_subscripts(count, subscripts);
    if (!*array && (value->kind >= M_FOREIGN || value->count == 0))
        m_hand_over("an undefined variable gets an unusual first element");
    if (value->kind <= M_CHAR && value->dims[0] + value->dims[1] == 0)
        m_hand_over("an empty matrix is stored, which subsasgn would take for a deletion");
    bool was_undefined = !*array;
    if (was_undefined)
        *array = m_hold(value_like(value, SHAPE(0, 0)));
    const Value *target = m_defined(*array);
    bool is_new_container = was_undefined && is_container(value);
    int64_t offset = target->kind == value->kind && value->kind <= M_UINT64 && value->count == 1
                         ? single_offset(target, count, subscripts)
                         : -1;
    if (offset >= 0) {
        value_own(array)->data[offset] = value->data[0];
    } else if (!store_plainly(array, &value, count, subscripts)) {
        if (is_new_container)
            m_hand_over("an undefined variable gets cells or structures in an unusual way");
        m_set(array, m_call("subsasgn", *array, described(count, subscripts), value));
    }
    release_subscripts(count, subscripts);
    m_release(value);
}

/* array(...) = array(...) + value */
void m_add_by(Value **array, Value *value, int count, Subscript *subscripts)
{
    Selection selection;
    m_hold(value);
    hold_subscripts(count, subscripts);
    if (m_defined(*array)->kind != M_FOREIGN || count != 2 ||
        !select_in(*array, count, subscripts, &selection) || !selection.is_inside ||
        !sparse_add(array, value, &subscripts[0], &subscripts[1]))
        m_store_by(array, m_each(M_plus, m_index_by(*array, count, subscripts), value), count,
                   subscripts);
    release_subscripts(count, subscripts);
    m_release(value);
}

/* Which subscript says what goes, of a vector's one or a matrix's two; else -1. */
static int deleted_subscript(const Value *array, int count, const Subscript *subscripts)
{
    if (count == 1)
        return is_vector(array) && !subscripts[0].is_all ? 0 : -1;
    return count == 2 && is_matrix(array) && subscripts[0].is_all != subscripts[1].is_all
               ? subscripts[0].is_all
               : -1;
}

void m_delete_by(Value **array, int count, Subscript *subscripts)
{
    Selection selection;
    int which = deleted_subscript(m_defined(*array), count, subscripts);
    hold_subscripts(count, subscripts);
    if (which < 0 || (*array)->kind >= M_FOREIGN || (*array)->count == 0 ||
        !select_in(*array, count, subscripts, &selection) || !selection.is_inside)
        m_hand_over("elements are deleted in an unusual way");
    Value *stays = m_filled(M_LOGICAL, 1, m_double(1), m_double((double)selection.dims[which]));
    for (size_t i = 0; i < subscripts[which].count; i++)
        stays->data[subscript_at(&subscripts[which], i)] = 0;
    Subscript kept[2] = {m_all(), m_all()};
    kept[which] = m_each_of(index_positions(stays));
    kept[which].list->dims[0] = 1;
    m_drop(stays);
    m_set(array, m_index_by(*array, count, kept));
    release_subscripts(count, subscripts);
}

double m_get_slowly(Value *array, Class widest, int count, const double *indices)
{
    Subscript subscripts[M_RANK] = {0};
    for (int k = 0; k < count; k++)
        subscripts[k] = m_one(indices[k]);
    return m_number(m_index_by(array, count, subscripts), widest);
}

void m_put_slowly(Value **array, double x, int count, const double *indices)
{
    Subscript subscripts[M_RANK] = {0};
    for (int k = 0; k < count; k++)
        subscripts[k] = m_one(indices[k]);
    m_store_by(array, m_double(x), count, subscripts);
}

/* The offset of one element of a cell array or a structure, which grows if `place` is given. */
static size_t locate(Value *array, Value **place, int count, Subscript *subscripts)
{
    int64_t offset = single_offset(array, count, subscripts);
    Selection selection;
    size_t dims[M_RANK];
    hold_subscripts(count, subscripts);
    if (offset < 0 && place && select_in(array, count, subscripts, &selection) &&
        selection.total == 1 && plan_growth(array, &selection, dims)) {
        value_resize(value_own(place), dims);
        offset = single_offset(*place, count, subscripts);
    }
    if (offset < 0)
        m_hand_over("a subscript of a cell array or a structure is not one index in range");
    release_subscripts(count, subscripts);
    return (size_t)offset;
}

static void check_class(const Value *value, Class kind)
{
    if (value->kind != kind)
        m_hand_over(kind == M_CELL ? "a value is not a cell array" : "a value is not a structure");
}

/* Its width if there is no such field. */
static size_t find_field(const Value *records, const char *name)
{
    check_class(records, M_STRUCT);
    Value **names = records->fields->items;
    for (size_t k = 0; k < records->width; k++)
        if (names[k]->name == name)
            return k;
    size_t k = 0, length = strlen(name);
    for (; k < records->width; k++) {
        size_t i = 0;
        while (names[k]->count == length && i < length && names[k]->data[i] == name[i])
            i++;
        if (i == length) {
            names[k]->name = name;
            break;
        }
    }
    return k;
}

static Value *take_item(Value *container, size_t slot)
{
    Value *item = m_hold(container->items[slot] ? container->items[slot] : m_empty());
    m_drop(container);
    return m_yield(item);
}

static Value *take_field(Value *records, size_t offset, const char *name)
{
    size_t field = find_field(records, name);
    if (field == records->width)
        m_hand_over("a structure lacks a field");
    return take_item(records, (offset * records->width) + field);
}

Value *m_field(Value *record, const char *name)
{
    if (record->count != 1)
        m_hand_over("a field is taken of several structures at once");
    return take_field(record, 0, name);
}

Value *m_member_by(Value *records, const char *name, int count, Subscript *subscripts)
{
    return take_field(records, locate(records, NULL, count, subscripts), name);
}

Value *m_content_by(Value *cells, int count, Subscript *subscripts)
{
    check_class(cells, M_CELL);
    return take_item(cells, locate(cells, NULL, count, subscripts));
}

static void make_container(Value **place, Class kind, size_t size)
{
    if (!*place || is_null(*place)) {
        m_set(place, value_new(kind, SHAPE(size, size), kind == M_CELL));
        (*place)->fields = kind == M_STRUCT ? m_hold(m_cell_of(0, NULL)) : NULL;
    }
    check_class(*place, kind);
}

static void add_field(Value **place, const char *name)
{
    const Value *old = *place;
    Value *wider = value_zeroed(M_STRUCT, old->dims, old->width + 1);
    wider->fields = m_hold(value_zeroed(M_CELL, SHAPE(1, wider->width), 1));
    value_copy(wider->fields, 0, old->fields, 0, old->width);
    m_set(&wider->fields->items[old->width], m_text(name));
    for (size_t i = 0; i < old->count * old->width; i++)
        wider->items[i + (i / old->width)] = m_hold(old->items[i]);
    m_set(place, wider);
}

static Value **field_slot(Value **records, size_t offset, const char *name)
{
    size_t field = find_field(*records, name);
    if (field == (*records)->width)
        add_field(records, name);
    Value *own = value_own(records);
    return &own->items[(offset * own->width) + field];
}

Value **m_inner_place(Value **place)
{
    if (*place && (*place)->dims[0] + (*place)->dims[1] == 0 && is_matrix(*place))
        m_set(place, NULL);
    return place;
}

Value **m_field_place(Value **record, const char *name)
{
    make_container(record, M_STRUCT, 1);
    if ((*record)->count != 1)
        m_hand_over("a field is assigned in several structures at once");
    return field_slot(record, 0, name);
}

Value **m_member_place_by(Value **records, const char *name, int count, Subscript *subscripts)
{
    make_container(records, M_STRUCT, 0);
    return field_slot(records, locate(*records, records, count, subscripts), name);
}

Value **m_content_place_by(Value **cells, int count, Subscript *subscripts)
{
    make_container(cells, M_CELL, 0);
    size_t offset = locate(*cells, cells, count, subscripts);
    return &value_own(cells)->items[offset];
}
