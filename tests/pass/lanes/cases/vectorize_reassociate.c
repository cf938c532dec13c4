// run: apply --passes vectorize --reassociate
// expect: fired vectorize 1
// expect: contains reduction(+:sum)
#include "../../data/check.h"

static double sums(int n)
{
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum = sum + keys[i] * 0.5 - 1;
    return sum;
}

int main(void)
{
    CHECK(sums);
    return 0;
}
