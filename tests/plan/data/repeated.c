/* A nest for each kind of repeated work. */
#include <math.h>
#include <stdio.h>

#define N 100
static double a[N], b[N];
static unsigned keys[N];

static void ring(int n)
{
    for (int i = 0; i < n; i++)
        a[i] = b[(i + 1) % n] - b[(i + n - 1) % n];
}

static void wave(int steps, int n)
{
    for (int step = 0; step < steps; step++)
        for (int i = 0; i < n; i++)
            b[i] += step * sin(0.1 * i);
}

static void hash(int n, unsigned by)
{
    for (int i = 0; i < n; i++)
        keys[i] = (keys[i] * 7 + 1234567 * i) % by;
}

static double draw(int n, double x)
{
    for (int i = 0; i < n; i++)
        x = 3.7 * x - (int)(3.7 * x);
    return x;
}

static double relax(int steps, int n)
{
    double error = 0;
    for (int step = 0; step < steps; step++) {
        error = 0;
        for (int i = 0; i < n; i++) {
            error += a[i];
            a[i] = 0.5 * a[i] + b[i];
        }
    }
    return error;
}

int main(void)
{
    wave(5, N);
    ring(N);
    hash(N, 1009);
    printf("%a\n", relax(40, N));
    printf("%a %a %u %a\n", a[0], a[50], keys[77], draw(N, 0.3));
}
