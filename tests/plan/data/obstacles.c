/* Nests with something in the way of the strategies. The run is too short for a profile. */
#include <stdio.h>

enum { N = 67 };
double a[N][3], b[N], c[N];


void triples(int n)
{
    for (int i = 0; i < n; i++)
        for (int k = 0; k < 3; k++)
            a[i][k] = a[i][k] * b[i] + k;
}

void modes(int n, int mode)
{
    double last = 0;
    for (int i = 0; i < n; i++) {
        if (mode)
            c[i] = b[i] * 3;
        else
            c[i] = last = last * 0.5 + b[i];
    }
}

void pairs(int n)
{
    for (int i = 0; i < n; i++) {
        if (b[i] < 0)
            break;
        for (int k = 0; k < 3; k++)
            c[i] += a[i][k];
    }
}

static void run(int n)
{
    b[n] = 1.0 / (n + 3);
    b[n / 3] -= 0.01;
    triples(n + 1), modes(n, 0), modes(n / 2, 1), pairs(n);
    printf("%a %a %a\n", a[n][2], c[n / 2], c[0]);
}

int main(void)
{
    run(0), run(1), run(2), run(34), run(66);
}
