/* Values to and from the engine, and calls of its functions. */
#include "internal.h"

const char *const class_names[] = {"double", "logical", "char",  "single", "int8",  "uint8",
                                   "int16",  "uint16",  "int32", "uint32", "int64", "uint64"};

// clang-format off
#define STORAGE(X) \
    X(M_LOGICAL, bool) X(M_CHAR, unsigned char) X(M_SINGLE, float) X(M_INT8, int8_t) \
    X(M_UINT8, uint8_t) X(M_INT16, int16_t) X(M_UINT16, uint16_t) X(M_INT32, int32_t) \
    X(M_UINT32, uint32_t) X(M_INT64, int64_t) X(M_UINT64, uint64_t) X(M_DOUBLE, double)
#define READ(class, T) \
    for (size_t i = 0; value->kind == (class) && i < value->count; i++) \
        value->data[i] = (double)((const T *)data)[i];
#define WRITE(class, T) \
    for (size_t i = 0; value->kind == (class) && i < value->count; i++) \
        ((T *)data)[i] = (T)value->data[i];
static void read_elements(Value *value, const void *data) { STORAGE(READ) }
static void write_elements(const Value *value, void *data) { STORAGE(WRITE) }
// clang-format on

enum { MOST_HANDLES = 256, MOST_ARGUMENTS = 64, LONGEST_NAME = 256 };

static struct {
    const char *text;
    mxArray *handle;
} handles[MOST_HANDLES];

void exchange_reset(void)
{
    memset(handles, 0, sizeof handles);
}

mxArray *exchange_call(const char *function, int count, mxArray **arguments)
{
    mxArray *result = NULL;
    if (mexCallMATLABWithTrap(1, &result, count, arguments, function) || !result)
        m_hand_over("a function of the engine fails");
    return result;
}

mxArray *exchange_handle(const char *text)
{
    int i = 0;
    while (i < MOST_HANDLES - 1 && handles[i].text && handles[i].text != text)
        i++;
    if (handles[i].text != text) {
        handles[i].handle = exchange_call("str2func", 1, (mxArray *[]){mxCreateString(text)});
        handles[i].text = text;
    }
    return handles[i].handle;
}

mxArray *exchange_apply(const char *text, int count, mxArray **arguments)
{
    return exchange_call("feval", count + 1,
                         (mxArray *[]){exchange_handle(text), arguments[0], arguments[count - 1]});
}

static Class class_of(const mxArray *array)
{
    static const Class classes[MX_FUNCTION] = {
        M_OBJECT, M_CELL,  M_STRUCT, M_LOGICAL, M_CHAR,  M_OBJECT, M_DOUBLE, M_SINGLE,
        M_INT8,   M_UINT8, M_INT16,  M_UINT16,  M_INT32, M_UINT32, M_INT64,  M_UINT64};
    int id = mxGetClassID(array);
    Class kind = id >= 0 && id < MX_FUNCTION ? classes[id] : M_OBJECT;
    if (kind != M_OBJECT && mxGetNumberOfDimensions(array) > M_RANK)
        m_hand_over("an array has more than four dimensions");
    if (kind > M_UINT64)
        return kind;
    if (mxIsSparse(array))
        return M_FOREIGN;
    if (mxIsComplex(array))
        return kind == M_DOUBLE ? M_COMPLEX : M_FOREIGN;
    return kind;
}

/* Whether the last call can have given a diagonal matrix of one row or column, as eye(n, 1) is. */
static bool may_be_thin_diagonal;

/* Diagonal and permutation matrices compute in their own ways, and would become full if their
 * elements were looked at. */
static bool is_special(mxArray *array, Class kind, const size_t *dims, bool lasts)
{
    bool is_thin = dims[0] == 1 || dims[1] == 1;
    if ((kind != M_DOUBLE && kind != M_SINGLE && kind != M_COMPLEX && kind != M_FOREIGN) ||
        dims[0] * dims[1] < 2 || dims[2] * dims[3] != 1 ||
        (is_thin && !lasts && !may_be_thin_diagonal))
        return false;
    char type[LONGEST_NAME] = "";
    mxArray *answer = exchange_call("typeinfo", 1, &array);
    mxGetString(answer, type, sizeof type);
    mxDestroyArray(answer);
    return strstr(type, "diagonal") || strstr(type, "permutation");
}

static Value *import_complex(const mxArray *array, const size_t *dims)
{
    Value *value = value_new(M_COMPLEX, dims, 2);
    const double *real = mxGetData(array), *imaginary = mxGetImagData(array);
    bool is_real = true;
    for (size_t i = 0; i < value->count; i++) {
        value->data[2 * i] = real[i];
        value->data[(2 * i) + 1] = imaginary[i];
        is_real &= imaginary[i] == 0;
    }
    if (is_real)
        m_hand_over("a complex array has no imaginary part");
    return value;
}

/* NULL if a double cannot hold one of them. */
static Value *import_numbers(const mxArray *array, Class kind, const size_t *dims, bool lasts)
{
    Value *value = value_new(kind, lasts && kind == M_DOUBLE ? SHAPE(0, 0) : dims, 1);
    size_t count = mxGetNumberOfElements(array);
    if (lasts && kind == M_DOUBLE) {
        if (value->data != value->small)
            free(value->data);
        memcpy(value->dims, dims, sizeof value->dims);
        value->count = count;
        value->data = count > 0 ? mxGetData(array) : value->small;
        value->borrows_data = true;
    } else if (count > 0) {
        read_elements(value, mxGetData(array));
    }
    for (size_t i = 0; kind >= M_INT64 && i < count; i++)
        if (!is_whole(value->data[i])) {
            m_drop(value);
            return NULL;
        }
    return value;
}

static Value *import_array(mxArray *array, bool lasts, bool *keeps);

static Value *import_container(const mxArray *array, Class kind, const size_t *dims, bool lasts,
                               bool *keeps)
{
    size_t width = kind == M_CELL ? 1 : (size_t)mxGetNumberOfFields(array);
    Value *value = value_zeroed(kind, dims, width);
    if (kind == M_STRUCT) {
        value->fields = m_hold(value_zeroed(M_CELL, SHAPE(1, width), 1));
        for (size_t k = 0; k < width; k++)
            value->fields->items[k] = m_hold(m_text(mxGetFieldNameByNumber(array, (int)k)));
    }
    for (size_t i = 0; i < value->count * width; i++) {
        mxArray *item = kind == M_CELL ? mxGetCell(array, i)
                                       : mxGetFieldByNumber(array, i / width, (int)(i % width));
        value->items[i] = item ? m_hold(import_array(item, lasts, keeps)) : NULL;
    }
    return value;
}

static Value *import_array(mxArray *array, bool lasts, bool *keeps)
{
    Class kind = class_of(array);
    size_t dims[M_RANK] = {1, 1, 1, 1};
    if (kind != M_OBJECT)
        memcpy(dims, mxGetDimensions(array), mxGetNumberOfDimensions(array) * sizeof *dims);
    bool special = is_special(array, kind, dims, lasts);
    Value *value = NULL;
    if (kind == M_CELL || kind == M_STRUCT)
        value = import_container(array, kind, dims, lasts, keeps);
    else if (kind == M_COMPLEX && !special)
        value = import_complex(array, dims);
    else if (kind <= M_UINT64 && !special)
        value = import_numbers(array, kind, dims, lasts);
    if (value && (kind == M_DOUBLE || kind == M_SINGLE || kind == M_COMPLEX))
        check_payloads(value->data, value->count * value->width);
    if (!value) {
        value = value_new(kind == M_OBJECT ? M_OBJECT : M_FOREIGN, dims, 0);
        value->is_special = special;
        *keeps = true;
    }
    if (lasts || value->kind >= M_FOREIGN)
        value->twin = array;
    return value;
}

/* Looking into an array may change its storage, so its twin is a second one. Both are the engine's
 * until the function returns. */
Value *exchange_load(const char *workspace, const char *name)
{
    bool keeps = true;
    mxArray *array = (mxArray *)mexGetVariablePtr(workspace, name);
    if (!array)
        return NULL;
    Value *value = import_array(array, true, &keeps);
    value->twin = (mxArray *)mexGetVariablePtr(workspace, name);
    text_note_quotes(value, value->twin);
    return value;
}

Value *exchange_function(const char *text)
{
    bool keeps = true;
    return import_array(exchange_handle(text), true, &keeps);
}

/* Takes the array over. */
static Value *import_result(mxArray *array)
{
    bool keeps = false;
    Class kind = class_of(array);
    mxArray *second =
        kind == M_CELL || kind == M_STRUCT ? exchange_apply("@(x) x", 1, &array) : NULL;
    Value *value = import_array(array, false, &keeps);
    text_note_quotes(value, second ? second : array);
    value->owns_twin = value->twin;
    if (second)
        mxDestroyArray(second);
    if (!keeps)
        mxDestroyArray(array);
    return value;
}

static mxArray *export_value(Value *value);

static mxArray *export_item(Value *item)
{
    if (!item)
        return mxCreateNumericArray(2, SHAPE(0, 0), MX_DOUBLE, 0);
    if (item->is_special || (item->kind == M_OBJECT && mxGetClassID(item->twin) != MX_FUNCTION))
        m_hand_over("a changed cell or structure holds an object or a diagonal matrix");
    return item->kind >= M_FOREIGN ? mxDuplicateArray(exchange_twin(item)) : export_value(item);
}

static mxArray *export_struct(const Value *value, size_t rank)
{
    size_t width = value->width;
    Value *scratch = value_zeroed(M_DOUBLE, SHAPE(width, (LONGEST_NAME / sizeof(double)) + 1), 1);
    const char **names = (const char **)scratch->data;
    char *text = (char *)(scratch->data + width);
    for (size_t k = 0; k < width; k++, text += LONGEST_NAME) {
        const Value *name = value->fields->items[k];
        if (name->count >= LONGEST_NAME)
            m_hand_over("the name of a field is too long");
        for (size_t i = 0; i < name->count; i++)
            text[i] = (char)(int)name->data[i];
        names[k] = text;
    }
    mxArray *array = mxCreateStructArray(rank, value->dims, (int)width, names);
    m_drop(scratch);
    for (size_t i = 0; i < value->count * width; i++)
        mxSetFieldByNumber(array, i / width, (int)(i % width), export_item(value->items[i]));
    return array;
}

static mxArray *export_complex(const Value *value, size_t rank)
{
    mxArray *array = mxCreateNumericArray(rank, value->dims, MX_DOUBLE, 1);
    double *real = mxGetData(array), *imaginary = mxGetImagData(array);
    for (size_t i = 0; i < value->count; i++) {
        real[i] = value->data[2 * i];
        imaginary[i] = value->data[(2 * i) + 1];
    }
    return array;
}

static mxArray *export_range(const Value *value)
{
    mxArray *bounds[3];
    for (int i = 0; i < 3; i++)
        bounds[i] = mxCreateDoubleScalar(value->bounds[i]);
    mxArray *range = exchange_call("colon", 3, bounds);
    for (int i = 0; i < 3; i++)
        mxDestroyArray(bounds[i]);
    return range;
}

static mxArray *export_value(Value *value)
{
    Class kind = value->kind;
    size_t rank = M_RANK;
    while (rank > 2 && value->dims[rank - 1] == 1)
        rank--;
    if (value->is_range)
        return export_range(value);
    if (kind == M_FOREIGN)
        return sparse_export(value);
    if (kind == M_STRUCT)
        return export_struct(value, rank);
    if (kind == M_COMPLEX)
        return export_complex(value, rank);
    mxArray *array = NULL;
    if (kind == M_CELL)
        array = mxCreateCellArray(rank, value->dims);
    else if (kind == M_CHAR || kind == M_LOGICAL)
        array = (kind == M_CHAR ? mxCreateCharArray : mxCreateLogicalArray)(rank, value->dims);
    else
        array = mxCreateNumericArray(
            rank, value->dims, kind == M_DOUBLE ? MX_DOUBLE : MX_SINGLE + (int)kind - M_SINGLE, 0);
    for (size_t i = 0; kind == M_CELL && i < value->count; i++)
        mxSetCell(array, i, export_item(value->items[i]));
    if (kind != M_CELL && value->count > 0)
        write_elements(value, mxGetData(array));
    return value->is_double_quoted ? text_double_quoted(array) : array;
}

mxArray *exchange_twin(Value *value)
{
    if (!value->twin) {
        value->twin = export_value(value);
        value->owns_twin = true;
    }
    return value->twin;
}

static void call_engine(const char *function, int wanted, Value **results, int count,
                        Value **arguments)
{
    mxArray *given[MOST_ARGUMENTS + 1], *taken[MOST_ARGUMENTS] = {0};
    int first = *function == '@';
    if (count > MOST_ARGUMENTS || wanted > MOST_ARGUMENTS)
        m_hand_over("a call has too many arguments");
    given[0] = first ? exchange_handle(function) : NULL;
    may_be_thin_diagonal = strcmp(function, "eye") == 0 || strcmp(function, "diag") == 0 ||
                           strcmp(function, "svd") == 0;
    for (int i = 0; i < count; i++) {
        may_be_thin_diagonal |= arguments[i]->is_special || is_container(arguments[i]);
        if (arguments[i]->kind == M_OBJECT)
            m_hand_over("a function handle or an object is used");
        given[first + i] = exchange_twin(arguments[i]);
    }
    if (mexCallMATLABWithTrap(wanted, taken, first + count, given, first ? "feval" : function))
        m_hand_over("an operation fails, as with an index out of range");
    for (int i = 0; i < wanted; i++) {
        if (!taken[i])
            m_hand_over("a function gives too few results");
        results[i] = import_result(taken[i]);
    }
    value_drop_all(count, arguments);
}

Value *m_call_with(const char *function, int count, Value **arguments)
{
    Value *result = NULL;
    call_engine(function, 1, &result, count, arguments);
    return result;
}

Value *m_results_with(int wanted, const char *function, int count, Value **arguments)
{
    Value *results[MOST_ARGUMENTS];
    call_engine(function, wanted, results, count, arguments);
    return m_cell_of(wanted, results);
}
