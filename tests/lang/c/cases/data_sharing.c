/* What OpenMP's clauses read, and which copy of a variable a construct means. */
// run: apply --passes 'induction'
// expect: fired induction
// run: apply --passes 'forward'
// expect: fired forward
// run: apply --passes 'reverse'
// expect: fired reverse
// run: apply --passes 'privatize'
// expect: fired privatize
// run: apply --passes 'vectorize'
// expect: fired vectorize
#include <omp.h>
#include <stdio.h>
#define SHOW(value) printf("%s %g\n", __func__, (double)(value))
#define PRAGMA(text) _Pragma(#text)
#define TEAM (k / 3)

static void thread_count(void)
{
    int k = 1, u[12] = {0};
    for (int i = 0; i < 4; i++) {
        u[k] = i;
        k += 2;
    }
#pragma omp parallel for num_threads(k / 3)
    for (int j = 0; j < 3; j++)
        u[j] = omp_get_num_threads();
    SHOW(u[0]);
}

static void count_through_macro(void)
{
    int k = 1, u[12] = {0};
    for (int i = 0; i < 4; i++) {
        u[k] = i;
        k += 2;
    }
#pragma omp parallel for num_threads(TEAM)
    for (int j = 0; j < 3; j++)
        u[j] = omp_get_num_threads();
    SHOW(u[0]);
}

static void condition(void)
{
    int k = 1, u[12] = {0};
    for (int i = 0; i < 4; i++) {
        u[k] = i;
        k += 2;
    }
#pragma omp parallel for num_threads(2) if (k > 5)
    for (int j = 0; j < 3; j++)
        u[j] = omp_get_num_threads();
    SHOW(u[0]);
}

static void chunk(void)
{
    int k = 1, u[12] = {0};
    for (int i = 0; i < 4; i++) {
        u[k] = i;
        k += 2;
    }
#pragma omp parallel for num_threads(2) schedule(static, k)
    for (int j = 0; j < 12; j++)
        u[j] = omp_get_thread_num();
    SHOW(u[1]);
}

static void pragma_operator(void)
{
    int k = 1, u[12] = {0};
    for (int i = 0; i < 4; i++) {
        u[k] = i;
        k += 2;
    }
    PRAGMA(omp parallel for num_threads(k / 3))
    for (int j = 0; j < 3; j++)
        u[j] = omp_get_num_threads();
    SHOW(u[0]);
}

static void region(void)
{
    int k = 1, u[12] = {0};
    for (int i = 0; i < 4; i++) {
        u[k] = i;
        k += 2;
    }
#pragma omp parallel num_threads(k / 3)
#pragma omp single
    u[0] = omp_get_num_threads();
    SHOW(u[0]);
}

static void pointer_loop(void)
{
    int k = 1, u[12] = {0};
    for (int i = 0; i < 4; i++) {
        u[k] = i;
        k += 2;
    }
#pragma omp parallel for num_threads(k / 3)
    for (int *p = u; p < u + 3; p++)
        *p = omp_get_num_threads();
    SHOW(u[0]);
}

static void under_ifdef(void)
{
    int k = 1, u[12] = {0};
    for (int i = 0; i < 4; i++) {
        u[k] = i;
        k += 2;
    }
#ifdef _OPENMP
#pragma omp parallel for num_threads(k / 3)
#endif
    for (int j = 0; j < 3; j++)
        u[j] = omp_get_num_threads();
    SHOW(u[0]);
}

static void counter_is_a_copy(void)
{
    int i, u[9];
    for (i = 0; i < 4; i++)
        u[i] = i;
#pragma omp parallel for
    for (i = 0; i < 9; i++)
        u[i] = 1;
    SHOW(i + u[0]);
}

static void private_is_a_copy(void)
{
    int k = 1, u[12] = {0};
    for (int i = 0; i < 4; i++) {
        u[k] = i;
        k += 2;
    }
#pragma omp parallel for private(k)
    for (int j = 0; j < 3; j++) {
        k = j + 1;
        u[j] = k;
    }
    SHOW(k + u[2]);
}

static void private_in_region(void)
{
    int k = 1, u[12] = {0};
    for (int i = 0; i < 4; i++) {
        u[k] = i;
        k += 2;
    }
#pragma omp parallel private(k)
    k = 0;
    SHOW(k + u[7]);
}

static void task_takes_a_copy(void)
{
    int k = 1, u[12] = {0};
    for (int i = 0; i < 4; i++) {
        u[k] = i;
        k += 2;
    }
#pragma omp task firstprivate(k)
    k = 0;
#pragma omp taskwait
    SHOW(k + u[7]);
}

static void only_named_in_clause(void)
{
    int t = 0, u[4], v[4];
    for (int i = 0; i < 4; i++) {
        t = i * i;
        u[i] = t;
    }
#pragma omp parallel for private(t)
    for (int i = 0; i < 4; i++)
        v[i] = u[i];
    SHOW(v[3]);
}

static void last_value(void)
{
    int t = 0, u[4][4];
#pragma omp parallel for lastprivate(t)
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++) {
            t = i * j;
            u[i][j] = t;
        }
    SHOW(t + u[3][3]);
}

static void first_value(void)
{
    int t = 5, u[4][4];
#pragma omp parallel for firstprivate(t)
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++)
            u[i][j] = t + j;
    SHOW(u[3][3]);
}

static void private_inner(void)
{
    int j, t, u[4][4];
#pragma omp parallel for private(j, t)
    for (int i = 0; i < 4; i++)
        for (j = 0; j < 4; j++) {
            t = i * j;
            u[i][j] = t;
        }
    SHOW(u[3][3]);
}

static void store_under_a_test(void)
{
    int u[4] = {0}, mine[2][4] = {{1, 0, 1, 0}, {0, 1, 0, 1}};
#pragma omp parallel for num_threads(2)
    for (int t = 0; t < 2; t++)
        for (int j = 0; j < 4; j++)
            if (mine[t][j])
                u[j] = t + 1;
    SHOW(u[0] + u[1]);
}

static void linear_step(void)
{
    int k = 1, u[12] = {0};
    for (int i = 0; i < 4; i++) {
        u[k] = i;
        k += 2;
    }
    int at = 0, v[40] = {0};
#pragma omp parallel for num_threads(2) linear(at : k)
    for (int j = 0; j < 4; j++) {
        v[at] = j;
        at += 9;
    }
    SHOW(v[27] + u[7]);
}

int main(void)
{
    thread_count();
    count_through_macro();
    condition();
    chunk();
    pragma_operator();
    region();
    pointer_loop();
    under_ifdef();
    counter_is_a_copy();
    private_is_a_copy();
    private_in_region();
    task_takes_a_copy();
    only_named_in_clause();
    last_value();
    first_value();
    private_inner();
    store_under_a_test();
    linear_step();
    return 0;
}
