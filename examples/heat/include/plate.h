#ifndef PLATE_H
#define PLATE_H

/* A plate of n by n cells is stored row by row. */
#define AT(plate, row, column) (plate)[(row) * n + (column)]

void step(int n, const double *now, double *next);

#endif
