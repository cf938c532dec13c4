// other-build: -DDEBUG
// other-build: -DORDER=1
// other-build: -DORDER=3 -DDEBUG
// run: apply --passes this-build,interchange
// expect: fired this-build 2
// expect: fired interchange 2
// expect: contains #if !defined(DEBUG)
// expect: contains #if !(ORDER == 1) && (ORDER == 2) && !defined(DEBUG)
// expect: refused opaque
// expect: refused output-invalid
// expect: refused nothing-to-do
#include <stdio.h>
#ifndef ORDER
#define ORDER 2
#endif
double a[6][6], b[6][6];

void traced(int n)
{
    int i, j;
    for (j = 0; j < n; j++)
        for (i = 0; i < n; i++) {
#ifdef DEBUG /* off by default */
            printf("%d %d\n", i, j);
#endif
            a[i][j] += i - 0.5 * j;
        }
}

void ordered(int n, double (*x)[6], double (*y)[6])
{
    for (int j = 0; j < n; j++)
        for (int i = 1; i < n; i++) {
#if ORDER == 1
            double step = x[i - 1][j ? j - 1 : 5];
#  ifdef NEVER
#    error not evaluated
#  endif
#elif \
    ORDER == 2
            double step = y[i][j];
#  ifndef DEBUG
            step *= 3;
#  endif
#else
            double step = x[0][n - 1 - j] += 1;
#endif
            x[i][j] += step;
        }
}

// The test means something else above the loop.
void redefined(int n)
{
    for (int i = 0; i < n; i++) {
#define LATE
#ifdef LATE
        b[i][0] += 1;
#endif
    }
}

void unknown(int n)
{
    for (int i = 0; i < n; i++) {
        static int calls;
#ifdef DEBUG
        calls++;
#endif
        b[i][1] += calls;
    }
}

// The copy for other builds cannot give the inner j another name.
void hiding(int n)
{
    int j = 1;
    for (int j = 0; j < n; j++) {
#ifdef DEBUG
        b[j][2] += 1;
#endif
        b[j][3] += 2;
    }
    b[j][4]++;
}

int main(void)
{
    for (int n = 0; n <= 6; n += 3) {
        traced(n), ordered(n, b, a), ordered(n, a, a), redefined(n), unknown(n), hiding(n);
        for (int i = 0; i < 36; i++)
            printf("%a %a\n", a[i / 6][i % 6], b[i / 6][i % 6]);
    }
}
