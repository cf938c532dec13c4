// run: apply --passes split-nodes
// expect: fired split-nodes 2
// expect: refused nothing-to-do
#include "../../data/check.h"

static double reads_ahead(int n)
{
    for (int i = 0; i < n; i++) {
        a[i] = b[i] * c[i];
        b[i] = a[i] * a[i + 1];
    }
    return 0;
}

static double stores_ahead(int n)
{
    for (int i = 0; i < n; i++) {
        a[i] = b[i] + c[i];
        b[i] += c[i];
        a[i + 1] += b[i];
    }
    return 0;
}

static double true_cycle(int n)
{
    for (int i = 1; i < n; i++) {
        a[i] = b[i - 1];
        b[i] = a[i] * 2;
    }
    return 0;
}

static double read_after_store(int n)
{
    for (int i = 0; i < n; i++) {
        a[i] = b[i];
        a[i + 1] = a[i] * c[i];
        c[i] = 1;
    }
    return 0;
}

int main(void)
{
    CHECK(reads_ahead);
    CHECK(stores_ahead);
    CHECK(true_cycle);
    CHECK(read_after_store);
    return 0;
}
