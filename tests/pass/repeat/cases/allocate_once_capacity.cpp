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
