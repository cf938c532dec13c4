/* One run of a compiled loop: its variables, and what it leaves behind or hands over. */
#include "internal.h"

/* Octave's limit is 256, and counts the calls that are under way too. */
enum { DEEPEST_CALL = 200, MOST_PRINTS = 200000 };

/* What waits for the end of the loop: a variable to assign, or else something to print. */
typedef struct {
    const char *workspace, *name;
    Value *value;
} Effect;

unsigned m_ticks;

static struct {
    jmp_buf exit;
    const char *why;
    int depth;
    bool has_returned;
    Effect *effects;
    size_t count, room;
} state;

_Noreturn void m_hand_over(const char *why)
{
    state.why = why;
    longjmp(state.exit, 1);
}

void m_note_return(void)
{
    state.has_returned = true;
}

void m_enter(void)
{
    if (++state.depth > DEEPEST_CALL)
        m_hand_over("calls nest too deeply");
    m_poll();
}

void m_leave(void)
{
    state.depth--;
}

/* The engine looks for Ctrl-C whenever it evaluates something. */
void m_let_interrupt(void)
{
    m_drop(m_call_with("@() 0", 0, NULL));
}

Value *m_load(const char *name)
{
    return m_hold(exchange_load("caller", name));
}

Value *m_load_global(const char *name)
{
    Value *value = exchange_load("global", name);
    return m_hold(value ? value : m_empty());
}

void m_expect_global(const char *name)
{
    if (!m_all_true(m_call("isglobal", m_text(name))))
        m_hand_over("a variable is no longer global");
}

double m_load_number(const char *name, Class kind)
{
    const mxArray *array = mexGetVariablePtr("caller", name);
    int id = array ? mxGetClassID(array) : 0;
    bool fits = (id == MX_DOUBLE && kind != M_LOGICAL) || (id == MX_LOGICAL && kind != M_DOUBLE) ||
                (id == MX_CHAR && kind == M_CHAR);
    if (!fits || mxGetNumberOfElements(array) != 1 || mxIsComplex(array) || mxIsSparse(array))
        return M_UNSET;
    double x = id == MX_CHAR ? *(const unsigned char *)mxGetData(array) : mxGetScalar(array);
    check_payloads(&x, 1);
    return id == MX_CHAR && m_is_high_character(M_CHAR, x) ? M_UNSET : x;
}

static void defer(Effect effect)
{
    if (state.count == state.room) {
        state.effects = value_allocate(state.effects, (2 * state.room) + 16, sizeof effect);
        state.room = (2 * state.room) + 16;
    }
    state.effects[state.count++] = effect;
    m_hold(effect.value);
}

/* Converting may hand over, so it is done before the first variable is assigned. */
static void save(const char *workspace, const char *name, Value *value)
{
    if (value && exchange_twin(value))
        defer((Effect){workspace, name, value});
}

void m_save(const char *name, Value *value)
{
    save("caller", name, value);
}

void m_save_global(const char *name, Value *value)
{
    save("global", name, value);
}

void m_save_number(const char *name, double x, Class kind)
{
    uint64_t bits = (Bits){.number = x}.bits;
    if (bits == (M_UNSET_BITS | 1))
        m_save(name, value_new(M_DOUBLE, SHAPE(1, 0), 1));
    else if (bits != M_UNSET_BITS)
        m_save(name, m_scalar(kind, x));
}

/* Its arguments go into the cell after the function, which therefore needs no name. */
void m_print_with(const char *function, int count, Value **arguments)
{
    if (state.count > MOST_PRINTS)
        m_hand_over("the loop prints too much");
    Value *call = value_zeroed(M_CELL, SHAPE(1, (size_t)count + 1), 1);
    call->items[0] = m_hold(exchange_function(function));
    for (int i = 0; i < count; i++) {
        if (arguments[i]->kind == M_OBJECT)
            m_hand_over("a function handle or an object is printed");
        exchange_twin(call->items[i + 1] = m_hold(arguments[i]));
    }
    defer((Effect){.value = call});
}

static void commit(void)
{
    for (size_t i = 0; i < state.count; i++)
        if (state.effects[i].name)
            mexPutVariable(state.effects[i].workspace, state.effects[i].name,
                           state.effects[i].value->twin);
    for (size_t i = 0; i < state.count; i++) {
        Value *call = state.effects[i].value;
        if (state.effects[i].name)
            continue;
        mxArray **arguments = (mxArray **)call->items;
        for (size_t k = 0; k < call->count; k++)
            arguments[k] = call->items[k]->twin;
        mexCallMATLAB(0, NULL, (int)call->count, arguments, "feval");
    }
}

/* The arithmetic here is Octave's. */
static void check_engine(void)
{
    static bool is_checked;
    if (!is_checked)
        exchange_call("OCTAVE_VERSION", 0, NULL);
    is_checked = true;
}

/* Also clears up after a run that was interrupted. */
static void reset(void)
{
    value_free_all();
    exchange_reset();
    random_reset();
    free(state.effects);
    state.effects = NULL;
    state.count = state.room = 0;
    state.depth = 0;
}

void m_run(void (*loop)(void), const Callee *callees, mxArray **results, int count)
{
    if (count > 0) {
        results[0] = mxCreateLogicalScalar(state.has_returned);
        return;
    }
    reset();
    state.why = NULL;
    state.has_returned = false;
    if (setjmp(state.exit) == 0) {
        check_engine();
        sources_check(callees);
        loop();
    }
    random_finish(!state.why);
    if (!state.why)
        commit();
    reset();
    if (getenv("WHET_MEX_TRACE"))
        fprintf(stderr, "%s %s%s\n", mexFunctionName(), state.why ? "hands over: " : "has run",
                state.why ? state.why : "");
    results[0] = mxCreateLogicalScalar(!state.why);
}
