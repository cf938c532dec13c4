#include "filter.h"

#include <cstdio>
#include <cstdlib>
#include <vector>

int main(int argc, char **argv)
{
    const int n = argc > 1 ? std::atoi(argv[1]) : 1500;
    std::vector<float> image(n * n), blurred(n * n);
    for (int i = 0; i < n * n; i++)
        image[i] = i % 251;

    for (int pass = 0; pass < 12; pass++) {
        blur_columns(n, image.data(), blurred.data());
        image.swap(blurred);
    }

    double brightness = 0;
    for (float pixel : image)
        brightness += pixel;
    std::printf("mean brightness %.6f\n", brightness / (n * n));
}
