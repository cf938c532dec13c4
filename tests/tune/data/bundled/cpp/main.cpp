// Both files include the template, and only the second has an instance of it.
#include "sweep.hpp"

#include <cstdio>

double step(int n);

int main()
{
    double sum = 0;
    for (int i = 0; i < 4000; i++)
        sum += step(side);
    std::printf("%.1f\n", sum);
}
