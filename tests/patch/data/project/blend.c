#include "grid.h"

const real weights[2] = {0.25, 0.75};

real blend(real a, real b)
{
    return weights[0] * a + weights[1] * b;
}

void unrelated(void)
{
}
