// run: apply --passes reroll
// expect: fired reroll 2
// expect: refused nothing-to-do
#include "../../data/check.h"

static double statements(int n)
{
    int i;
    for (i = 0; i < n; i += 3) {
        a[i] = a[i + 1] * b[i];
        a[i + 1] = a[i + 2] * b[1 + i];
        a[i + 2] = a[i + 3] * b[i + 2];
    }
    return i;
}

static double one_sum(int n)
{
    double sum = 0;
    for (int i = 0; i < n; i += 2)
        sum = sum + a[i] * b[i] + a[i + 1] * b[i + 1];
    return sum;
}

static double differs(int n)
{
    for (int i = 0; i < n; i += 2) {
        a[i] = b[i];
        a[i + 1] = b[i];
    }
    return 0;
}

int main(void)
{
    CHECK(statements);
    CHECK(one_sum);
    CHECK(differs);
    return 0;
}
