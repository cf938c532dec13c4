// run: apply --passes 'split-lanes(routine=mix,streams=4,width=8)'
// expect: fired split-lanes 1
// expect: contains part_lanes2[
// run: apply --passes 'split-lanes(routine=shift,streams=2,width=8)'
// expect: fired split-lanes 1
// run: apply --passes 'split-lanes(routine=shift,streams=3,width=4)'
// expect: fired split-lanes 1
#include <stdio.h>

enum { N = 40 };
static float a[8][N];
static double wide[N];

static double mix(int n, float *out, const float *in)
{
    double sum = 0;
    for (int i = 1; i < n; i++) {
        float s = a[0][i] * in[i - 1] + a[1][i] * in[i + 1] - a[2][i] / (a[3][i] + a[4][i]) +
                  (a[5][i] - a[6][i] * a[7][i]) * in[i];
        out[i] += s * wide[i] + a[1][i] - (a[2][i] + a[3][i] * a[4][i]);
        sum += s;
    }
    return sum;
}

/* Dependences that run forward and backward, and a branch that guards a division. */
static void shift(int n)
{
    for (int i = 1; i < n; i++) {
        a[0][i] = a[1][i + 1] + a[2][i] * a[3][i] + a[4][i];
        a[1][i] = a[0][i - 1] - a[5][i] + a[6][i] * a[7][i];
        if (a[2][i] != 2)
            a[3][i] = a[4][i] / (a[2][i] - 2) + a[5][i] + a[6][i];
        a[7][i] = a[7][i - 1] / 4 + a[2][i] + a[3][i] + a[4][i];
    }
}

int main(void)
{
    static const int sizes[] = {0, 1, 2, 8, 9, 10, 17, N - 1};
    float out[N] = {0}, in[N];
    for (int t = 0; t < 8; t++) {
        for (int i = 0; i < N; i++) {
            in[i] = (float)(wide[i] = 1.0 / (i + 3));
            for (int k = 0; k < 8; k++)
                a[k][i] = (float)((i * (k + 2) + t) % 7 + 1) / (k == 2 ? 1 : 3);
        }
        printf("%a\n", mix(sizes[t], out, in));
        printf("%a\n", mix(sizes[t], in, in));
        shift(sizes[t]);
        for (int i = 0; i < N; i++)
            printf("%a %a %a %a %a %a\n", out[i], in[i], a[0][i], a[1][i], a[3][i], a[7][i]);
    }
    return 0;
}
