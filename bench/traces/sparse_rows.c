/* sparse_rows [ROWS]: repeated products with a sparse matrix of a network whose nodes have three
 * links, but for a few hubs. The mean length of a row says nothing of the usual one. */
#include "kernel.h"

static void multiply(int rows, const int *starts, const int *columns, const double *values,
                     const double *x, double *y)
{
    for (int row = 0; row < rows; row++) {
        double sum = 0;
        for (int k = starts[row]; k < starts[row + 1]; k++)
            sum += values[k] * x[columns[k]];
        y[row] = sum;
    }
}

int main(int argc, char **argv)
{
    const int rows = size_from(argc, argv, 4000), most = 40;
    const double *chance = noise((size_t)rows * most, 1);
    int *starts = zeroes(rows + 1), *columns = zeroes((size_t)rows * most);
    double *values = zeroes((size_t)rows * most), *x = noise(rows, 2), *y = zeroes(rows);
    for (int row = 0, k = 0; row < rows; row++) {
        const int links = chance[row] < 0.015 ? most : 3;
        for (int link = 0; link < links; link++, k++) {
            columns[k] = (row + (int)(chance[k] * 200)) % rows;
            values[k] = 1.0 / links;
        }
        starts[row + 1] = k;
    }
    double start = now();
    for (int step = 0; step < 8000; step++) {
        multiply(rows, starts, columns, values, x, y);
        multiply(rows, starts, columns, values, y, x);
    }
    report(start, x, rows);
}
