// Under -fopenmp-simd, g++ takes `omp parallel for` for an empty statement, so a loop that has one
// cannot be a body without braces.
// run: apply --threads 2 --passes 'parallelize(loop=i)'
// expect: fired parallelize
// expect: contains for (int t = 0; t < steps; t++) {
#include <cstdio>

int main(int argc, char **)
{
    static double a[100000] = {1};
    const int steps = argc + 2;
    for (int t = 0; t < steps; t++)
        for (int i = 0; i < 100000; i++)
            a[i] *= 2;
    std::printf("%g\n", a[0]);
}
