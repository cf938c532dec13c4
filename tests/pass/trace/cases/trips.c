// run: apply --passes 'version-trips(routine=blur,counter=k,trips=3),version-trips(routine=blur,counter=k,nth=1,trips=2),version-trips(routine=rows,trips=2),version-trips(routine=refused,trips=2)'
// expect: fired version-trips 4
// expect: contains r == 1
// expect: contains in[i + 1]
// expect: refused jump
// expect: refused nothing-to-do
#include <stdio.h>

enum { SIZE = 24 };

static void blur(int n, int r, unsigned times, const double *in, double *out)
{
    for (int i = r; i < n - r; i++) {
        double sum = 0;
        for (int k = -r; k <= r; k++)
            sum += in[i + k] * (k + 5);
        for (unsigned k = 0; k < times; k++)
            sum = sum / 2 + k;
        out[i] = sum;
    }
}

static long rows(int n, const int *starts, const double *in, double *out)
{
    long last = 0;
    for (int row = 0; row < n; row++) {
        int k;
        for (k = starts[row]; k < starts[row + 1]; k++)
            out[row] += in[k];
        last += k;
    }
    for (long row = 0; row < n; row++)
        for (long k = starts[row + 1]; k > starts[row]; k -= 2)
            out[row] -= in[k] / 3;
    return last;
}

static void refused(int n, double *out)
{
    for (int k = 0; k < n; k++)
        if (out[k] > 30)
            break;
    for (int k = 0; k < 5; k++)
        out[k] += 1;
}

int main(void)
{
    int starts[SIZE + 1];
    double in[SIZE], out[SIZE] = {0}, sum = 0;
    for (int i = 0; i <= SIZE; i++)
        starts[i] = i * i / 3 % 7 + i / 2, in[i % SIZE] = i * 0.7;
    for (int n = 0; n <= SIZE; n++)
        for (int r = 0; r < 12; r++) {
            blur(n, r % 3, (unsigned)r % 4, in, out);
            sum += (double)rows(n, starts, in, out);
            refused(n, out);
            for (int i = 0; i < SIZE; i++)
                sum = sum * 0.9 + out[i];
            printf("%a\n", sum);
        }
}
