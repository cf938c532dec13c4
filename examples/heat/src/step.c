#include "plate.h"

/* One explicit time step; the edges keep their temperature. */
void step(int n, const double *now, double *next)
{
    for (int x = 1; x < n - 1; x++)
        for (int y = 1; y < n - 1; y++)
            AT(next, y, x) = 0.25 * (AT(now, y - 1, x) + AT(now, y + 1, x) + AT(now, y, x - 1) +
                                     AT(now, y, x + 1));
}
