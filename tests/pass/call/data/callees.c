#include "shared.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

#define NINTH (1. / 9)
#define OWN 7
#ifndef GAIN
#define GAIN 2
#endif

const int step[COUNT] = {-1, 0, 1, /* } */ 2};
const double angle[COUNT] = {0.3, 0.7, 1.1, 2.9};
const double sized[WIDTH] = {1, 2, 3};
static const double weight[2][2] = {{4 * NINTH, NINTH}, {-NINTH}};
static const float tenth = 0.1f;
static const double gains[] = {GAIN, 1};
static double memory, scale = 3;
double drift = 0.25, unlisted = 5;
enum { THIRD = 3 };
struct pair {
    double first, second;
};

static double helper(double x)
{
    double y = x * tenth;
    return y * y;
}

double weighted(int q, double x) { return weight[q / 2][q % 2] * helper(x) + step[q]; }
double rooted(double x) { return sqrt(fabs(x)) * M_PI; }
double cell(const double *m, int i, int j) { return m[AT(i, j)]; }
double drifting(double x) { return drift += x; }
double remembers(double x) { return memory += x; }
double own_name(double x) { return x * scale; }
double flagged(double x) { return x * GAIN; }
double flagged_table(int q) { return gains[q % 2]; }
double own_macro(double x) { return x * OWN; }
double own_enum(int k) { return k * THIRD; }
double powered(double x, double p) { return pow(fabs(x), p); }
double by_mode(enum Mode mode, double x) { return mode == FAST ? x : -x; }
int count_there(void) { return count_here() * 3; }
double shadowed(double x) { return x + drift; }
double undeclared(double x) { return x + unlisted; }
double chained(double x) { return twice(x) + from_header(x); }
__attribute__((optimize("O0"))) double tuned(double x) { return x + 1; }
void set_bits(void *to) { *(uint64_t *)to = 0x4000000000000000; }

double listed(double x)
{
    double t[3] = {x, x * x}, u[3];
    memcpy(u, t, 3 * sizeof(double));
    return u[0] + u[1] + u[2];
}

double own_record(double x)
{
    struct pair both = {x, 1};
    return both.first - both.second;
}

real advance(Body *body, real dt)
{
    for (int k = 0; k < COUNT; k++)
        body->x += body->v[k] * dt;
    return body->x;
}

unsigned hashed(Body *body)
{
    uint64_t mixed = body->state * 6364136223846793005ULL + 0xda3e39cb94b95bdbULL;
    body->state = mixed;
    return (uint32_t)(mixed >> 33);
}
