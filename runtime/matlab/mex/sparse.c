/* Adding to elements of a sparse matrix, as in the assembly of finite elements. The engine moves
 * all later elements for each new one; here every column has storage of its own. */
#include "internal.h"

typedef struct {
    size_t row;
    double x;
} Entry;

typedef struct {
    Entry *entries; /* by row */
    size_t count;
} Column;

struct Updates {
    size_t count;
    Column columns[];
};

void sparse_free(Value *matrix)
{
    for (size_t k = 0; matrix->updates && k < matrix->updates->count; k++)
        free(matrix->updates->columns[k].entries);
    free(matrix->updates);
    matrix->updates = NULL;
}

/* A column's room is the next power of two. */
static Entry *entry_of(Column *column, size_t row)
{
    size_t at = column->count;
    while (at > 0 && column->entries[at - 1].row > row)
        at--;
    if (at > 0 && column->entries[at - 1].row == row)
        return &column->entries[at - 1];
    if ((column->count & (column->count - 1)) == 0)
        column->entries = value_allocate(column->entries, (2 * column->count) + 1, sizeof(Entry));
    memmove(column->entries + at + 1, column->entries + at, (column->count++ - at) * sizeof(Entry));
    column->entries[at] = (Entry){row, 0};
    return &column->entries[at];
}

static Value *opened(Value *matrix)
{
    const mxArray *array = exchange_twin(matrix);
    const size_t *rows = mxGetIr(array), *starts = mxGetJc(array);
    const double *numbers = mxGetData(array);
    size_t count = matrix->dims[1], size = sizeof(struct Updates) + (count * sizeof(Column));
    check_payloads(numbers, starts[count]);
    Value *copy = value_new(M_FOREIGN, matrix->dims, 0);
    copy->updates = memset(value_allocate(NULL, size, 1), 0, size);
    copy->updates->count = count;
    for (size_t k = 0; k < count; k++)
        for (size_t i = starts[k]; i < starts[k + 1]; i++)
            entry_of(&copy->updates->columns[k], rows[i])->x = numbers[i];
    return copy;
}

static bool has_repeats(const Subscript *subscript)
{
    for (size_t i = 1; i < subscript->count; i++)
        for (size_t k = 0; k < i; k++)
            if (subscript_at(subscript, i) == subscript_at(subscript, k))
                return true;
    return false;
}

bool sparse_add(Value **matrix, const Value *value, const Subscript *rows, const Subscript *columns)
{
    enum { LONGEST = 200 };
    const mxArray *twin = (*matrix)->twin;
    if (value->kind != M_DOUBLE || !is_matrix(value) || value->dims[0] != rows->count ||
        value->dims[1] != columns->count || rows->count > LONGEST || columns->count > LONGEST ||
        has_repeats(rows) || has_repeats(columns) ||
        (twin && (!mxIsSparse(twin) || mxGetClassID(twin) != MX_DOUBLE || mxIsComplex(twin))))
        return false;
    if (twin || (*matrix)->holders > 1)
        m_set(matrix, opened(*matrix));
    for (size_t k = 0; k < columns->count; k++)
        for (size_t i = 0; i < rows->count; i++) {
            Column *column = &(*matrix)->updates->columns[subscript_at(columns, k)];
            entry_of(column, subscript_at(rows, i))->x += value->data[i + (k * rows->count)];
        }
    return true;
}

mxArray *sparse_export(const Value *matrix)
{
    const Column *columns = matrix->updates->columns;
    size_t count = 0;
    for (size_t k = 0; k < matrix->dims[1]; k++)
        for (size_t i = 0; i < columns[k].count; i++)
            count += columns[k].entries[i].x != 0;
    mxArray *array = mxCreateSparse(matrix->dims[0], matrix->dims[1], count, 0);
    size_t *rows = mxGetIr(array), *starts = mxGetJc(array);
    double *numbers = mxGetData(array);
    starts[0] = count = 0;
    for (size_t k = 0; k < matrix->dims[1]; starts[++k] = count)
        for (size_t i = 0; i < columns[k].count; i++)
            if (columns[k].entries[i].x != 0) {
                rows[count] = columns[k].entries[i].row;
                numbers[count++] = columns[k].entries[i].x;
            }
    return array;
}
