/* Text that whet's build leaves out, and that another build runs. */
// whet-flags: -DNDEBUG
// other-build: -DOTHER
// run: apply --passes 'induction'
// expect: fired induction
// run: apply --passes 'forward,propagate,dead-code'
// expect: fired forward
// run: apply --passes 'reverse'
// expect: fired reverse
// run: apply --passes 'unroll,privatize'
// expect: fired unroll
#include <assert.h>
#include <stdio.h>
#define SHOW(value) printf("%s %g\n", __func__, (double)(value))
#ifdef OTHER
#define LOG(value) SHOW(value)
#define QUIET(value) SHOW(value)
#define WRAPPED(value) SHOW(value)
#define TRACE() SHOW(k)
#define EXTRA (k)
#define PICK(a, b) (b)
#define TICK() (ticks = ticks * 3 + i)
#else
#define LOG(value)
#define QUIET(value) ((void)0)
#define WRAPPED(value) do { } while (0)
#define TRACE() ((void)0)
#define EXTRA 0
#define PICK(a, b) (a)
#define TICK() ((void)0)
#endif
#define CHECK_K() assert(k == 9)
#define SLOTS (k / 2)
static int ticks;
static double cells[9];

static void skipped_read(void)
{
    int k = 1, u[12] = {0};
    for (int i = 0; i < 4; i++) {
        u[k] = i;
        k += 2;
    }
#ifdef OTHER
    SHOW(k);
#endif
    SHOW(u[7]);
}

static void skipped_else(void)
{
    int k = 1, u[12] = {0};
    for (int i = 0; i < 4; i++) {
        u[k] = i;
        k += 2;
    }
#ifndef OTHER
    SHOW(u[7]);
#else
    SHOW(k + u[7]);
#endif
}

static void skipped_through_macro(void)
{
    int k = 1, u[12] = {0};
    for (int i = 0; i < 4; i++) {
        u[k] = i;
        k += 2;
    }
#ifdef OTHER
    SHOW(SLOTS);
#endif
    SHOW(u[7]);
}

static void store_only_here(void)
{
    int k = 1, u[12] = {0};
    for (int i = 0; i < 4; i++) {
        u[k] = i;
        k += 2;
    }
#ifndef OTHER
    k = 0;
#endif
    SHOW(k + u[7]);
}

static void skipped_operand(void)
{
    int k = 1, u[12] = {0};
    for (int i = 0; i < 4; i++) {
        u[k] = i;
        k += 2;
    }
    SHOW(u[7]);
    int sum = u[3]
#ifdef OTHER
        + k
#endif
        ;
    SHOW(sum);
}

static void skipped_goto(void)
{
    int k = 1, u[12] = {0};
    for (int i = 0; i < 4; i++) {
        u[k] = i;
        k += 2;
    }
#ifdef OTHER
    goto report;
#endif
    k = 0;
    report:
    SHOW(k + u[7]);
}

static void skipped_condition(void)
{
    int k = 1, u[12] = {0};
    for (int i = 0; i < 4; i++) {
        u[k] = i;
        k += 2;
    }
#ifdef OTHER
    if (u[7] == 0)
#endif
        k = 0;
    SHOW(k + u[7]);
}

static void skipped_loop_around(void)
{
    int k = 1, u[20] = {0};
#ifdef OTHER
    for (int round = 0; round < 2; round++) {
#endif
    for (int i = 0; i < 4; i++) {
        u[k] = i + 1;
        k += 2;
    }
#ifdef OTHER
    }
#endif
    SHOW(u[15]);
}

static void skipped_address(void)
{
    double a[8] = {1}, b[8] = {1}, *p = b;
#ifdef OTHER
    p = a;
#endif
    for (int i = 1; i < 8; i++)
        a[i] = p[i - 1] * 2;
    SHOW(a[7]);
}

static void skipped_static_address(void)
{
    double b[9] = {1}, *p = b;
    cells[0] = 1;
#ifdef OTHER
    p = &cells[0];
#endif
    for (int i = 1; i < 8; i++)
        cells[i] = p[i - 1] * 2;
    SHOW(cells[7]);
}

static void skipped_counter_read(void)
{
    int i, u[4];
    for (i = 0; i < 4; i++)
        u[i] = i;
#ifdef OTHER
    for (; i < 6; i++)
        SHOW(i);
#endif
    SHOW(u[3]);
}

static void skipped_temporary(void)
{
    int t = 0, u[4];
    for (int i = 0; i < 4; i++) {
        t = i * i;
        u[i] = t;
    }
#ifdef OTHER
    SHOW(t);
#endif
    SHOW(u[3]);
}

static void empty_macro(void)
{
    int k = 1, u[12] = {0};
    for (int i = 0; i < 4; i++) {
        u[k] = i;
        k += 2;
    }
    LOG(k);
    SHOW(u[7]);
}

static void void_macro(void)
{
    int k = 1, u[12] = {0};
    for (int i = 0; i < 4; i++) {
        u[k] = i;
        k += 2;
    }
    QUIET(k);
    SHOW(u[7]);
}

static void wrapped_macro(void)
{
    int k = 1, u[12] = {0};
    for (int i = 0; i < 4; i++) {
        u[k] = i;
        k += 2;
    }
    WRAPPED(k);
    SHOW(u[7]);
}

static void macro_under_if(void)
{
    int k = 1, u[12] = {0};
    for (int i = 0; i < 4; i++) {
        u[k] = i;
        k += 2;
    }
    if (u[7])
        LOG(k);
    SHOW(u[7]);
}

static void other_definition(void)
{
    int k = 1, u[12] = {0};
    for (int i = 0; i < 4; i++) {
        u[k] = i;
        k += 2;
    }
    TRACE();
    SHOW(u[7]);
}

static void other_constant(void)
{
    int k = 1, u[12] = {0};
    for (int i = 0; i < 4; i++) {
        u[k] = i;
        k += 2;
    }
    SHOW(u[7] + EXTRA);
}

static void dropped_operand(void)
{
    int k = 1, u[12] = {0};
    for (int i = 0; i < 4; i++) {
        u[k] = i;
        k += 2;
    }
    SHOW(PICK(u[7], k));
}

static void dropped_element(void)
{
    int a[8] = {1};
    for (int i = 1; i < 8; i++)
        a[i] = PICK(a[i], a[i - 1]) + 1;
    SHOW(a[7]);
}

static void assertion_after(void)
{
    int k = 1, u[12] = {0};
    for (int i = 0; i < 4; i++) {
        u[k] = i;
        k += 2;
    }
    assert(k == 9);
    SHOW(u[7]);
}

static void assertion_in_macro(void)
{
    int k = 1, u[12] = {0};
    for (int i = 0; i < 4; i++) {
        u[k] = i;
        k += 2;
    }
    CHECK_K();
    SHOW(u[7]);
}

static void assertion_on_counter(void)
{
    int u[9];
    for (int i = 0; i < 9; i++) {
        int twice = 2 * i;
        assert(twice - i == i && i < 9);
        u[i] = twice;
    }
    SHOW(u[7]);
}

static void assertion_on_memory(void)
{
    int u[9] = {1};
    for (int i = 1; i < 9; i++) {
        assert(u[i - 1] > 0);
        u[i] = i;
    }
    SHOW(u[7]);
}

static void log_in_loop(void)
{
    int u[3];
    for (int i = 0; i < 3; i++) {
        QUIET(i);
        u[i] = i;
    }
    SHOW(u[2]);
}

static void effect_in_loop(void)
{
    int u[3];
    for (int i = 0; i < 3; i++) {
        TICK();
        u[i] = i;
    }
    SHOW(u[2] + ticks);
}

int main(void)
{
    skipped_read();
    skipped_else();
    skipped_through_macro();
    store_only_here();
    skipped_operand();
    skipped_goto();
    skipped_condition();
    skipped_loop_around();
    skipped_address();
    skipped_static_address();
    skipped_counter_read();
    skipped_temporary();
    empty_macro();
    void_macro();
    wrapped_macro();
    macro_under_if();
    other_definition();
    other_constant();
    dropped_operand();
    dropped_element();
    assertion_after();
    assertion_in_macro();
    assertion_on_counter();
    assertion_on_memory();
    log_in_loop();
    effect_in_loop();
    return 0;
}
