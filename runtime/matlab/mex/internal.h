/* What the parts of the runtime share. */
#ifndef WHET_MEX_INTERNAL_H
#define WHET_MEX_INTERNAL_H

#include "whet_mex.h"

#include <complex.h>
#include <float.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

_Static_assert(sizeof(void *) == sizeof(double), "a slot holds a number or a pointer");

/* The documented MEX interface, declared here so that no header of the engine is needed. */
enum { MX_CELL = 1, MX_STRUCT, MX_LOGICAL, MX_CHAR, MX_DOUBLE = 6, MX_SINGLE, MX_FUNCTION = 16 };
mxArray *mexCallMATLABWithTrap(int wanted, mxArray **results, int count, mxArray **arguments,
                               const char *name);
int mexCallMATLAB(int wanted, mxArray **results, int count, mxArray **arguments, const char *name);
const char *mexFunctionName(void);
const mxArray *mexGetVariablePtr(const char *workspace, const char *name);
int mexPutVariable(const char *workspace, const char *name, const mxArray *value);
mxArray *mxCreateCellArray(size_t rank, const size_t *dims);
mxArray *mxCreateCharArray(size_t rank, const size_t *dims);
mxArray *mxCreateDoubleScalar(double x);
mxArray *mxCreateLogicalArray(size_t rank, const size_t *dims);
mxArray *mxCreateLogicalScalar(bool x);
mxArray *mxCreateNumericArray(size_t rank, const size_t *dims, int class_id, int is_complex);
mxArray *mxCreateSparse(size_t rows, size_t columns, size_t room, int is_complex);
mxArray *mxCreateString(const char *text);
mxArray *mxCreateStructArray(size_t rank, const size_t *dims, int count, const char **names);
void mxDestroyArray(mxArray *array);
mxArray *mxDuplicateArray(const mxArray *array);
mxArray *mxGetCell(const mxArray *array, size_t index);
int mxGetClassID(const mxArray *array);
void *mxGetData(const mxArray *array);
const size_t *mxGetDimensions(const mxArray *array);
size_t mxGetElementSize(const mxArray *array);
mxArray *mxGetField(const mxArray *array, size_t index, const char *name);
mxArray *mxGetFieldByNumber(const mxArray *array, size_t index, int field);
const char *mxGetFieldNameByNumber(const mxArray *array, int field);
void *mxGetImagData(const mxArray *array);
size_t *mxGetIr(const mxArray *array);
size_t *mxGetJc(const mxArray *array);
size_t mxGetNumberOfDimensions(const mxArray *array);
size_t mxGetNumberOfElements(const mxArray *array);
int mxGetNumberOfFields(const mxArray *array);
double mxGetScalar(const mxArray *array);
int mxGetString(const mxArray *array, char *text, size_t size);
bool mxIsComplex(const mxArray *array);
bool mxIsSparse(const mxArray *array);
void mxSetCell(mxArray *array, size_t index, mxArray *value);
void mxSetFieldByNumber(mxArray *array, size_t index, int field, mxArray *value);

#pragma GCC visibility push(hidden)

/* Below this, a double holds every integer. */
#define M_EXACT 9007199254740992.0

static inline bool is_whole(double x)
{
    return x > -M_EXACT && x < M_EXACT && x == (double)(int64_t)x;
}

static inline bool is_integer(Class kind)
{
    return kind >= M_INT8 && kind <= M_UINT64;
}

static inline bool is_container(const Value *value)
{
    return value->kind == M_CELL || value->kind == M_STRUCT;
}

static inline bool is_matrix(const Value *value)
{
    return value->dims[2] == 1 && value->dims[3] == 1;
}

static inline bool is_vector(const Value *value)
{
    return is_matrix(value) && (value->dims[0] == 1 || value->dims[1] == 1);
}

/* Whether it is like []. */
static inline bool is_null(const Value *value)
{
    return value->kind == M_DOUBLE && value->dims[0] == 0 && value->dims[1] == 0;
}

static inline bool has_same_elements(const Value *a, const Value *b)
{
    return a->kind == b->kind && a->kind <= M_COMPLEX && a->count == b->count &&
           memcmp(a->data, b->data, a->count * a->width * sizeof(double)) == 0;
}

static inline bool has_nan(const Value *value)
{
    for (size_t i = 0; i < value->count * value->width; i++)
        if (isnan(value->data[i]))
            return true;
    return false;
}

/* Octave's NA is a NaN with a payload. Which of two NaNs an operation passes on is up to the C
 * compiler, so none but the plain one may come in. */
static inline void check_payloads(const double *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (isnan(numbers[i]) && (Bits){.number = numbers[i]}.bits << 13)
            m_hand_over("a value is NA");
}

#define SHAPE(rows, columns) ((const size_t[M_RANK]){rows, columns, 1, 1})

/* value.c */
void *value_allocate(void *old, size_t count, size_t size);
Value *value_new(Class kind, const size_t *dims, size_t width); /* its elements are not set */
Value *value_zeroed(Class kind, const size_t *dims, size_t width);
Value *value_like(const Value *model, const size_t *dims); /* not set either */
void value_copy(Value *to, size_t at, const Value *from, size_t offset, size_t count);
Value *value_own(Value **place); /* so that it can be changed */
void value_resize(Value *value, const size_t *dims);
Value *value_widened(Value *value); /* a real one as complex */
Value *value_narrowed(Value *value);
double value_saturate(Class kind, double x);
void value_drop_all(int count, Value **values);
void value_free_all(void);

/* exchange.c */
extern const char *const class_names[M_UINT64 + 1];
Value *exchange_load(const char *workspace, const char *name); /* NULL if it is not there */
Value *exchange_function(const char *text);
mxArray *exchange_twin(Value *value);
mxArray *exchange_call(const char *function, int count, mxArray **arguments);
mxArray *exchange_apply(const char *text, int count, mxArray **arguments); /* at most two */
mxArray *exchange_handle(const char *text);
void exchange_reset(void);

/* text.c. Nothing may have looked into the array whose quotes are noted. */
void text_note_quotes(Value *value, mxArray *array);
mxArray *text_double_quoted(mxArray *array); /* which it frees */

/* index.c */
Value *index_positions(const Value *mask);

/* sparse.c: returns whether it could. Both lists are checked subscripts. */
bool sparse_add(Value **matrix, const Value *value, const Subscript *rows,
                const Subscript *columns);
mxArray *sparse_export(const Value *matrix);
void sparse_free(Value *matrix);

/* random.c */
void random_finish(bool is_kept);
void random_reset(void);

/* sources.c */
void sources_check(const Callee *callees);

static inline size_t subscript_at(const Subscript *subscript, size_t k)
{
    double index = subscript->list ? subscript->list->data[k]
                                   : subscript->first + ((double)k * subscript->step);
    return (size_t)((int64_t)index - 1);
}

#pragma GCC visibility pop

#endif
