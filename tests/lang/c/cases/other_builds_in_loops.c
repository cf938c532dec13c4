/* Assertions, switched-off macros and clauses, under many passes. */
// whet-flags: -DNDEBUG
// other-build: -DOTHER
// run: apply --passes 'induction'
// expect: fired induction
// run: apply --passes 'forward'
// expect: fired forward
// run: apply --passes 'reverse,unroll'
// expect: fired reverse
// run: apply --passes 'expand'
// expect: fired expand
// run: apply --passes 'inline'
// expect: refused opaque
// run: apply --passes 'distribute'
// expect: fired distribute
// run: apply --passes 'scalar-replace'
// expect: fired scalar-replace
#include <assert.h>
#include <stdio.h>
#include <omp.h>
#define SHOW(value) printf("%s %g\n", __func__, (double)(value))

#ifdef OTHER
#define BUMP(x) ((x)++)
#define ONLY(code) code
#define WATCH(x) (seen = &(x))
#define DBG(...) printf(__VA_ARGS__)
#else
#define BUMP(x)
#define ONLY(code)
#define WATCH(x) ((void)0)
#define DBG(...) 0
#endif
static int *seen, g;
static int helper(int v) { int w = v * 2; assert(w >= v); return w; }
static int peek(void)
{
#ifdef OTHER
    return g;
#else
    return 0;
#endif
}
static int peek2(int v) { ONLY(v += g;) return v; }

static void scratch_array(void)
{
    double t[4], out[4];
    for (int i = 0; i < 4; i++) {
        t[i] = i * 2;
        out[i] = t[i] + 1;
    }
#ifdef OTHER
    SHOW(t[2]);
#endif
    SHOW(out[1]);
}

static void hidden_write(void)
{
    int n = 2, u[8] = {0};
    BUMP(n);
    for (int i = 0; i < n; i++)
        u[i] = n * 3;
    SHOW(u[2]);
}

static void hidden_extent(void)
{
    int n = 2;
    double a[4][n];
    BUMP(n);
    for (int i = 0; i < 8; i++)
        (&a[0][0])[i] = i;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < n; j++)
            a[i][j] = a[i][j] * 2 + i;
    SHOW(a[1][0]);
}

static void watched(void)
{
    int k = 1, u[12] = {0}, other = 0;
    seen = &other;
    WATCH(k);
    for (int i = 0; i < 4; i++) {
        u[k] = i;
        k += 2;
    }
    SHOW(*seen + u[7]);
}

static void only_code(void)
{
    int k = 1, u[12] = {0};
    for (int i = 0; i < 4; i++) {
        u[k] = i;
        k += 2;
    }
    ONLY(u[7] += k;)
    SHOW(u[7]);
}

static void variadic(void)
{
    int k = 1, u[12] = {0};
    for (int i = 0; i < 4; i++) {
        u[k] = i;
        k += 2;
    }
    DBG("variadic %d\n", k);
    SHOW(u[7]);
}

static void callee_reads_global(void)
{
    int u[4];
    for (int i = 0; i < 4; i++) {
        g = i;
        u[i] = peek();
    }
    SHOW(u[1]);
}

static void callee_macro(void)
{
    int u[4];
    for (int i = 0; i < 4; i++) {
        g = i;
        u[i] = peek2(i);
    }
    SHOW(u[1]);
}

static void inlined_assert(void)
{
    int u[4], w = -5;
    for (int i = 0; i < 4; i++)
        u[i] = helper(i + 1) + w;
    SHOW(u[1]);
}

static void between_loops(void)
{
    int u[4], v[4];
    for (int i = 0; i < 4; i++)
        u[i] = i;
    ONLY(u[2] = 9;)
    for (int i = 0; i < 4; i++)
        v[i] = u[i];
    SHOW(v[2]);
}

static void assert_index_variable(void)
{
    int a[4][4];
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++) {
            int at = 3 - j;
            assert(at + j == 3);
            a[i][at] = i + j;
        }
    SHOW(a[1][2]);
}

static void assert_temporary(void)
{
    double a[4][4], out[4], s;
    for (int i = 0; i < 16; i++)
        a[i / 4][i % 4] = i;
    for (int i = 0; i < 4; i++) {
        s = 1;
        for (int j = 0; j < 4; j++)
            s += a[j][i];
        assert(s > 1);
        out[i] = s;
    }
    SHOW(out[2]);
}

static void assert_induction(void)
{
    int k = 1, u[12] = {0};
    for (int i = 0; i < 4; i++) {
        assert(k == 2 * i + 1);
        u[k] = i;
        k += 2;
    }
    SHOW(u[7]);
}

static void assert_previous(void)
{
    int last = -1, u[4];
    for (int i = 0; i < 4; i++) {
        assert(last == i - 1);
        u[i] = last;
        last = i;
    }
    SHOW(u[3]);
}

static void assert_renamed(void)
{
    int t, u[4], v[4];
    for (int i = 0; i < 4; i++) {
        t = i;
        u[i] = t;
        t = -1 - i;
        assert(t < 0);
        v[i] = t;
    }
    SHOW(u[3] + v[1]);
}

static void assert_while(void)
{
    int i = 0, u[4];
    while (i < 4) {
        u[i] = i;
        i++;
        assert(i > 0);
    }
    SHOW(u[3]);
}

static void assert_negated(void)
{
    int u[4];
    for (int i = 0; i < 4; i++) {
        assert(-i <= 0 && i * 2 % 2 == 0);
        u[i] = i;
    }
    SHOW(u[3]);
}

static void skipped_return(void)
{
    int u[4] = {0};
    for (int i = 0; i < 4; i++)
        u[i] = g = i;
#ifdef OTHER
    SHOW(peek());
    return;
#endif
    g = 0;
    SHOW(u[2]);
}

static void skipped_case(void)
{
    int k = 1, u[12] = {0};
    for (int i = 0; i < 4; i++) {
        u[k] = i;
        k += 2;
    }
    switch (u[7]) {
#ifdef OTHER
    case 3:
        SHOW(k);
        break;
#endif
    default:
        SHOW(0);
    }
}

static void skipped_initializer(void)
{
    int k = 1, u[12] = {0};
    for (int i = 0; i < 4; i++) {
        u[k] = i;
        k += 2;
    }
    int all[] = {
#ifdef OTHER
        k,
#endif
        2};
    SHOW(all[0] + u[7]);
}

static void skipped_declaration(void)
{
    int u[4], t = 5;
    {
#ifdef OTHER
        int t;
#endif
        for (int i = 0; i < 4; i++) {
            t = i;
            u[i] = t;
        }
    }
    SHOW(t + u[1]);
}

static void region_scratch(void)
{
    double out[4][4];
#pragma omp parallel num_threads(2)
    {
        double s;
#pragma omp for
        for (int i = 0; i < 4; i++)
            for (int j = 0; j < 4; j++) {
                s = i + j;
                out[i][j] = s * s;
            }
    }
    SHOW(out[3][2]);
}

static void reduced_inside(void)
{
    int s = 0;
#pragma omp parallel for reduction(+ : s) num_threads(2)
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++)
            s += i * j;
    SHOW(s);
}

static void private_scratch(void)
{
    double t[4], out[4][4];
#pragma omp parallel for private(t) num_threads(2)
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++) {
            t[j] = i + j;
            out[i][j] = t[j] * 2;
        }
    SHOW(out[3][2]);
}

static void private_hides_value(void)
{
    int n = 3, t, u[4];
    t = n * 2;
#pragma omp parallel for firstprivate(t) private(n)
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 1; j++)
            u[i] = t;
    SHOW(u[2] + n);
}

static void counter_copy_under_ifdef(void)
{
    int i, u[9];
    for (i = 0; i < 4; i++)
        u[i] = i;
#ifdef _OPENMP
#pragma omp parallel for
#endif
    for (i = 0; i < 9; i++)
        u[i] = 1;
    SHOW(i + u[0]);
}

static void clause_element(void)
{
    int count[4], u[4];
    for (int i = 0; i < 4; i++) {
        count[i] = i + 1;
        u[i] = count[i];
    }
#pragma omp parallel for num_threads(count[2])
    for (int i = 0; i < 3; i++)
        u[i] = omp_get_num_threads();
    SHOW(u[0]);
}

static void simd_last(void)
{
    int t = 0, j, u[4];
#pragma omp simd lastprivate(t)
    for (j = 0; j < 4; j++) {
        t = j * 2;
        u[j] = t;
    }
    SHOW(t + j + u[1]);
}

int main(void)
{
    scratch_array();
    hidden_write();
    hidden_extent();
    watched();
    only_code();
    variadic();
    callee_reads_global();
    callee_macro();
    inlined_assert();
    between_loops();
    assert_index_variable();
    assert_temporary();
    assert_induction();
    assert_previous();
    assert_renamed();
    assert_while();
    assert_negated();
    skipped_return();
    skipped_case();
    skipped_initializer();
    skipped_declaration();
    region_scratch();
    reduced_inside();
    private_scratch();
    private_hides_value();
    counter_copy_under_ifdef();
    clause_element();
    simd_last();
    return 0;
}
