/* A routine for each kind of advice. A comment that starts with "advised:" is what the line becomes
 * when the user follows it. */
#include <stdio.h>
#include <stdlib.h>

enum { N = 12 };
static double x[N], y[N], a[N][N], b[N][N];
static int order[N] = {3, 1, 7, 0, 2, 6, 5, 4, 11, 9, 10, 8}, seed = 1;
int magnitude(int value) __asm__("abs");
int ran1(int value) __asm__("abs");

static void unseen(int n)
{
    /* advised: #pragma whet pure(magnitude) */
    for (int i = 0; i < n; i++)
        y[i] += magnitude(i - 4);
}

static void gather(int n, double *to, const double *from)
{
    /* advised: #pragma whet disjoint(to, from) */
    for (int i = 0; i < n; i++)
        to[i] += from[(int)to[i] % 4];
}

static double total(int n)
{
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += y[i];
    return sum;
}

static void temporary(int n)
{
    double t;
    for (int i = 0; i < n; i++) {
        t = x[i] + 1;
        for (int j = 0; j < n; j++)
            b[j][i] += t;
    }
}

static void mixed(int n)
{
    for (int i = 1; i < n; i++) {
        x[i] = x[i - 1] + 1;
        y[i] += 2;
    }
}

static void store(int i, int j) { a[j][i] += b[j][i]; }

static void calling(int n)
{
    double t;
    for (int i = 0; i < n; i++) {
        t = x[i];
        for (int j = 0; j < n; j++) {
            store(i, j);
            b[j][i] += t;
        }
    }
}

static void moving(int n, double *p)
{
    for (int i = 0; i < n; i++) {
        p[0] += 1; /* advised: p[2 * i] += 1; */
        p += 2;    /* advised: */
    }
}

static int compare(const void *p, const void *q) { return *(const int *)p - *(const int *)q; }
static int draw(void) { return seed = seed * 75 % 65537; }

static void stateful(int n)
{
    static void *blocks[N];
    for (int i = 0; i < n; i++)
        blocks[i] = malloc((size_t)i + 1);
    for (int i = 0; i < n; i++)
        qsort(order, (size_t)i, sizeof(int), compare);
    for (int i = 0; i < n; i++)
        x[i] += rand() % 4;
    for (int i = 0; i < n; i++)
        x[i] += draw() % 4;
    for (int i = 0; i < n; i++)
        x[i] += ran1(i);
    for (int i = 0; i < n; i++)
        x[i] += magnitude(n);
    int state = 1;
    for (int i = 0; i < n; i++) {
        state = state * 75 % 65537;
        x[i] += state % 4;
    }
    for (int i = 0; i < n; i++)
        free(blocks[i]);
}

int main(void)
{
    for (int n = 0; n <= N; n += 4) {
        stateful(n);
        unseen(n);
        gather(n, y, x);
        temporary(n);
        mixed(n);
        moving(n / 2, y);
        calling(n);
        printf("%g %g %g\n", total(n), x[1], a[1][1] + b[0][1]);
    }
}
