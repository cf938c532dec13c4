#include "filter.h"
#include "settings.h"

void blur_columns(int n, const float *image, float *blurred)
{
    for (int x = 0; x < n; x++)
        for (int y = RADIUS; y < n - RADIUS; y++) {
            float sum = 0;
            for (int k = -RADIUS; k <= RADIUS; k++)
                sum += image[(y + k) * n + x];
            blurred[y * n + x] = sum / (2 * RADIUS + 1);
        }
}
