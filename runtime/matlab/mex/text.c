/* Texts. Octave remembers which quotes one was written in, and its formats and patterns read a
 * backslash accordingly. The MEX interface knows only single quotes, so the engine is asked. */
#include "internal.h"

Value *m_text(const char *text)
{
    size_t length = strlen(text);
    Value *value = value_new(M_CHAR, SHAPE(length > 0, length), 1);
    for (size_t i = 0; i < length; i++)
        value->data[i] = (unsigned char)text[i];
    return value;
}

Value *m_double_quoted(const char *text)
{
    Value *value = m_text(text);
    value->is_double_quoted = true;
    return value;
}

Value *m_strcmp(Value *left, Value *right)
{
    if (left->kind != M_CHAR || right->kind != M_CHAR || left->count == 0 || right->count == 0)
        return m_call("strcmp", left, right);
    bool is_same =
        memcmp(left->dims, right->dims, sizeof left->dims) == 0 && has_same_elements(left, right);
    value_drop_all(2, (Value *[]){left, right});
    return m_logical(is_same);
}

static bool has_text(const Value *value)
{
    for (size_t i = 0; is_container(value) && i < value->count * value->width; i++)
        if (value->items[i] && has_text(value->items[i]))
            return true;
    return value->kind == M_CHAR;
}

static bool has_double_quotes(mxArray *array)
{
    mxArray *answer = exchange_call("is_dq_string", 1, &array);
    bool has = mxGetScalar(answer) != 0;
    mxDestroyArray(answer);
    return has;
}

/* An item's twin has lost its quotes. */
static void note_items(Value *value, mxArray *array)
{
    mxArray *cells = value->kind == M_STRUCT ? exchange_call("struct2cell", 1, &array) : array;
    mxArray *answers = exchange_apply("@(c) cellfun(@is_dq_string, c)", 1, &cells);
    const bool *are_quoted = mxGetData(answers);
    for (size_t i = 0; i < value->count * value->width; i++) {
        Value *item = value->items[i];
        if (!item || !has_text(item))
            continue;
        item->twin = NULL;
        item->is_double_quoted = are_quoted[i];
        if (!is_container(item))
            continue;
        mxArray *index = mxCreateDoubleScalar((double)i + 1);
        mxArray *inner = exchange_apply("@(c, k) c{k}", 2, (mxArray *[]){cells, index});
        note_items(item, inner);
        mxDestroyArray(inner);
        mxDestroyArray(index);
    }
    mxDestroyArray(answers);
    if (cells != array)
        mxDestroyArray(cells);
}

void text_note_quotes(Value *value, mxArray *array)
{
    if (value->kind == M_CHAR)
        value->is_double_quoted = has_double_quotes(array);
    else if (has_text(value))
        note_items(value, array);
}

/* Subscripts and stores keep the quotes of the array. */
mxArray *text_double_quoted(mxArray *array)
{
    mxArray *quoted = exchange_apply(
        mxGetNumberOfElements(array) == 0
            ? "@(x) \"a\"(ones(size(x)))"
            : "@(x) subsasgn(\"a\"(ones(size(x))), struct('type', '()', 'subs', {{':'}}), x)",
        1, &array);
    mxDestroyArray(array);
    if (!has_double_quotes(quoted))
        m_hand_over("a text would lose its double quotes");
    return quoted;
}
