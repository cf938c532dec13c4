// Both ways of a conditional bound are run in lanes, though each reads another member.
// run: apply --passes 'outer-lanes(routine=gather,width=4)'
// expect: fired outer-lanes 1
// expect: lacks level + 1 == net->layers
// run: apply --passes 'outer-lanes(routine=maybe,width=4)'
// expect: fired outer-lanes 1
#include <stdio.h>

typedef struct {
    int width, last_width, layers;
} Net;

static double weights[16][16], errors[16], sums[16];

static void gather(const Net *net, int level, double *sums, const double *errors)
{
    for (int j = 0; j < net->width; j++) {
        double sum = 0;
        for (int k = 0; k < (level == net->layers - 1 ? net->last_width : net->width); k++)
            sum += errors[k] * weights[k][j];
        sums[j] = sum;
    }
}

/* Nothing shows that `other` points anywhere. */
static void maybe(const Net *net, const Net *other, int level, double *sums)
{
    for (int j = 0; j < net->width; j++) {
        double sum = 0;
        for (int k = 0; k < (level == 0 ? other->last_width : net->width); k++)
            sum += errors[k] * weights[k][j];
        sums[j] += sum;
    }
}

int main(void)
{
    for (int i = 0; i < 256; i++)
        weights[i / 16][i % 16] = errors[i % 16] = 1.0 / (i + 1);
    for (int width = 0; width <= 10; width++)
        for (int level = 0; level < 3; level++) {
            const Net net = {width, 3, 3};
            gather(&net, level, sums, errors);
            maybe(&net, level ? NULL : &net, level, sums);
            for (int j = 0; j < width; j++)
                printf("%a\n", sums[j]);
        }
    return 0;
}
