#include <assert.h>
#include <stddef.h>
#include "far.h"

#define SIDE 32
#define AT(array, row, column) array[(row) * ld + (column)]
#define HALF(value) (0.5 * (value))
#define TWICE(value) value + value
#define FIRST(used, dropped) (used)
#define SWAP(one, other) do { double held = one; one = other; other = held; } while (0)
#define min(p, q) ((p) < (q) ? (p) : (q))
#define max(p, q) ((p) > (q) ? (p) : (q))
#ifdef EXTRA
#define TRACE(place, value) (place += (value))
#define LAG 2
#else
#define TRACE(place, value) ((void)0)
#define LAG 1
#endif

typedef double real;
typedef long __attribute__((may_alias)) word;
struct grids { int ld; double *a, *b, *c; };
struct point { double along; float across; int hits; };
static inline struct point moved(struct point from, double by)
{
  struct point to = {from.across + by, 0.5f, from.hits + 1};
  if (by > 1) return from;
  to.across = from.along * 0.25;
  return to;
}
int count;
static real bias = 0.125, total[4];
static double ga[SIDE][SIDE], gb[SIDE][SIDE], gc[SIDE][SIDE];

static double blend(double first, double second) { return 0.75 * first + 0.25 * second; }
static double damp(double value, double t)
{
  value *= 0.5;
  if (value > t) value = t;
  return value + t;
}
static void tick(double *clock, double *cell) { *clock += 1; *cell = *cell * 0.5 + *clock; }
static real biased(real value) { real sum = value + bias; return sum * 0.3; }
static float rounded(float value) { return value * 3; }
static void part(double value, double *low, double *high) { *low = value * 0.25; *high = value - *low; }
static void add_at(double *array, int i, double amount) { array[i] += amount; }
static void note(double value) { total[1] = total[1] * 0.5 + value; }
static double noted(void) { return total[1]; }
static double root_of(double value) { double size = fabs(value); return sqrt(size); }
static double clamp(double value, double most) { if (value > most) return most; return value; }
static int wrap(int i) { i &= 15; return i; }
