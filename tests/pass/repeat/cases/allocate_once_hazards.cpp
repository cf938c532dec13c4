// run: apply --passes allocate-once
// expect: refused nothing-to-do
// expect: unchanged
#include <vector>

void capacities(int n, unsigned long *out)
{
    for (int i = 0; i < n; i++) {
        std::vector<double> v;
        out[i] = v.capacity();
        v.push_back(1);
    }
}

#define LENGTH 2 * k

void growing(int n, double *out)
{
    for (int k = 1; k < n; k++) {
        std::vector<double> v(LENGTH);
        v[0] += 1;
        out[k] = v[0] + v.size();
    }
}
