// run: apply --passes 'split-lanes(width=8)' --reassociate
// expect: fired split-lanes 2
// expect: contains sum_parts[
// expect: lacks _ZGV
// run: apply --passes 'split-lanes(width=16, wide=true)' --fast-math
// expect: fired split-lanes 2
// expect: contains v_exp
// expect: contains vv_powf
// run: apply --passes 'outer-lanes(width=4)' --reassociate
// expect: fired outer-lanes 1
// flags: -march=native
// tolerance: 1e-6
#include <math.h>
#include <stdio.h>

static double a[70], b[70];

static double dot(int n)
{
    double sum = 1;
    for (int i = 0; i < n; i++)
        sum += a[i] * b[i];
    return sum;
}

static double energy(int n)
{
    double total = 0, product = 2;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < i; j++) {
            total -= a[i] < 0.9 ? a[j] : b[j];
            if (a[j] > 0.2)
                product *= 1 + exp(-a[j]) * powf((float)b[j], 1.5f) / 1000;
        }
    return total + product;
}

int main(void)
{
    for (int i = 0; i < 70; i++) {
        a[i] = i % 11 / 10.0;
        b[i] = 1 + i % 7 / 3.0;
    }
    for (int n = -1; n < 70; n += n < 10 ? 1 : 7)
        printf("%.12g %.12g\n", dot(n), energy(n));
    return 0;
}
