// Macros survive a rewrite, and functions that only return an expression are seen through.
// run: apply --passes 'unroll(factor=2)'
// expect: fired unroll
// expect: contains BUMP(i, j + 1);
// expect: contains cells[at(i, j + 1)]
// expect: remark 'hidden' is left alone, because a macro hides one of its labels
// run: apply --passes 'tile(size=4)'
// expect: fired tile 3
// expect: refused call
#include <stdio.h>

#define N 9
#define BUMP(i, j) cells[(i) * N + (j)] += (j)
#define EACH(i) for (int i = 0; i < N; i++)
#define RETRY(test) ({ again: calls++; if (test) goto again; calls; })

static int cells[N * N], calls;
static struct { unsigned low : 3; } bits = {2};

static int at(int i, int j) { return i * N + j; }
__attribute__((weak)) int replaceable(int i) { return i + calls; }

static void kernels(void)
{
    EACH(i) EACH(j) BUMP(i, j);
    calls++;
    printf("%d\n", cells[7]);
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            cells[at(i, j)] += i;
    printf("%d\n", cells[N + 7]);
    for (int i = -3; i < bits.low; i++)
        for (int j = -2; j < 5; j++)
            cells[(i + 3) * N + j + 2] += bits.low > j;
    printf("%d\n", cells[1]);
    for (int j = 0; j < N; j++)
        for (int i = 0; i < N; i++)
            cells[i * N + j] += replaceable(i);
}

static int hidden(void) { return RETRY(calls < 5); }

int main(void)
{
    kernels();
    for (int i = 0; i < N * N; i++)
        printf("%d\n", cells[i]);
    return hidden() != 5;
}
