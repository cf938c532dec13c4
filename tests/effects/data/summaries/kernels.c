#include <stdio.h>

void split(double v, double *lo, double *hi);
void outer(double *o, int i);
void cross(const double *a, const double *b, double *c);
double dot(const double *a, const double *b, int n);
void advance(double *a, int i);
void tally(int i);
void chosen(double *a, int i);

extern double total;

static void kernels(int n, double *restrict a, double *restrict b, double *c)
{
    for (int i = 0; i < n; i++) {
        double lo, hi; /* parallel */
        split(a[i], &lo, &hi);
        b[i] = lo * hi;
    }
    for (int i = 0; i < n; i++)
        outer(a, i); /* parallel */
    for (int i = 0; i < n; i++)
        cross(&a[3 * i], &b[3 * i], &c[3 * i]); /* parallel */
    for (int i = 0; i < n; i++)
        c[i] = dot(a + i * n, b, n); /* parallel */
    for (int i = 0; i < n; i++)
        advance(a, i);
    for (int i = 0; i < n; i++) {
        tally(i);
        b[i] = total;
    }
    for (int i = 0; i < n; i++)
        chosen(a, i);
}

int main(void)
{
    static double a[64] = {1, 2, 3, 4, 5, 6, 7, 8, 9}, b[64], c[64];
    kernels(0, a, b, c);
    kernels(1, a, b, c);
    kernels(8, a, b, c);
    for (int i = 0; i < 24; i++)
        printf("%.17g %.17g %.17g\n", a[i], b[i], c[i]);
}
