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

const int far_step[4] = {-1, 0, 1, 2};
static const double weights[4] = {4. / 9, 1. / 9, -0.0, 1};

static double halved(double value) { value *= 0.5; return value; }
double far_weighted(int which, double value) { return weights[which] * halved(value) + far_step[which]; }
double far_bump(double *cell) { *cell = halved(*cell) + 0.25; return *cell; }
void far_move(int *at, double *cell) { *at += 1; *cell = *at; }

double far_dot(const double *one, const double *other, int count)
{
  double sum = 0;
  for (int i = 0; i < count; i++)
    sum += one[i] * other[i];
  return sum;
}

int far_find(const double *cells, int count, double above)
{
  for (int i = 0; i < count; i++)
    if (cells[i] > above) return i;
  return count;
}

void far_rotate(double *to, const double *from)
{
  double held[2];
  held[0] = from[0], held[1] = from[1];
  to[0] = held[1];
  to[1] = from[2] - held[0];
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
