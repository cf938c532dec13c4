// run: apply --passes vectorize
// expect: fired vectorize
// expect: contains #pragma omp simd
// expect: lacks )i <
// flags: -O2 -fopenmp-simd
#include <cstdio>
#include <vector>
int main()
{
    std::vector<double> v(9, 1.5);
    for (int i = 0; i < v.size(); i++)
        v[i] *= 2;
    std::printf("%g\n", v[8]);
}
