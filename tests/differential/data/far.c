#include "far.h"

double far_total, *far_watched;

double far_mix(double first, double second) { return first * 0.3 - second; }
void far_part(double value, double *low, double *high) { *low = value * 0.25; *high -= value; }
void far_add(double value) { far_total = far_total * 0.5 + value; }
double far_read(void) { return far_total + *far_watched; }
double far_next(const double *cell) { return cell[1]; }

void far_scale(double *cells, int count, double by)
{
  for (int i = 0; i < count; i++)
    cells[i] *= by;
}

void far_fill(void *doubles, int count)
{
  for (int i = 0; i < count; i++)
    ((double *)doubles)[i] = (i * 37 % 23 - 11) / 13.0;
}

void far_keep(void *w, int stretch, const void *doubles, int count)
{
  if (count > 0)
    memcpy((double *)w + 18 * 18 * 18 - 256 * stretch, doubles, count * sizeof(double));
}
