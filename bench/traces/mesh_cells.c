/* mesh_cells [CELLS]: relaxes the values at the corners of each cell toward the cell's mean. Most
 * cells are triangles and a few are large polygons, so the mean number of corners fits none. */
#include "kernel.h"

static void relax(int cells, const int *starts, const double *source, double *corners)
{
    for (int cell = 0; cell < cells; cell++) {
        const int first = starts[cell], end = starts[cell + 1];
        double sum = 0;
        for (int k = first; k < end; k++)
            sum += corners[k];
        const double mean = sum / (end - first);
        for (int k = first; k < end; k++)
            corners[k] += 0.25 * (mean - corners[k]) + source[k];
    }
}

int main(int argc, char **argv)
{
    const int cells = size_from(argc, argv, 4000), most = 20;
    const double *chance = noise(cells, 1), *source = noise((size_t)cells * most, 2);
    double *corners = noise((size_t)cells * most, 3);
    int *starts = zeroes(cells + 1);
    for (int cell = 0; cell < cells; cell++)
        starts[cell + 1] = starts[cell] + (chance[cell] < 0.02 ? most : 3);
    double start = now();
    for (int step = 0; step < 8000; step++)
        relax(cells, starts, source, corners);
    report(start, corners, starts[cells]);
}
