// C++: references, containers behind them, and calls that whet cannot follow.
// run: apply --passes 'parallelize(least-work=0,routine=independent)'
// expect: fired parallelize 2
// run: apply --passes 'parallelize(least-work=0,routine=dependent)'
// expect: unchanged
// run: apply --passes 'inline(routine=aliased)'
// expect: lacks g * g
#include <cstdio>
#include <vector>

struct Body { double x, v; };
struct Step { virtual void run(double &x) { x += 1; } };

static double g = 3;

static void split(double v, double &lo, double &hi) { lo = v / 4; hi = v - lo; }
static void push(Body &b, const double &dt) { b.x += b.v * dt; }
static void add(double &sum, double x) { sum += x; }
static void carry(std::vector<double> &v, int i) { v[i + 1] += v[i]; }
static void rebind(double *a, int i) { double &first = a[0]; first += i; }
static void square(double *__restrict p, double x) { *p = 1; *p += x * x; }

void independent(int n, double *a, Body *bodies)
{
    for (int i = 0; i < n; i++) { double lo, hi; split(a[i], lo, hi); a[i] = lo * hi + 1; }
    for (int i = 0; i < n; i++) push(bodies[i], 0.5 * n);
}

void dependent(int n, double *a, std::vector<double> &v, Step &step)
{
    for (int i = 0; i < n; i++) add(a[0], i);
    for (int i = 0; i < n; i++) add(i % 2 ? a[0] : a[1], i);
    for (int i = 0; i < n; i++) carry(v, i);
    for (int i = 0; i < n; i++) rebind(a, i);
    for (int i = 0; i < n; i++) step.run(a[i]);
}

void aliased(int n)
{
    double *p = &g;
    for (int i = 0; i < n; i++) square(p, g);
}

int main()
{
    double a[4] = {1, 2, 3, 4};
    Body bodies[4] = {{1, 2}, {3, 4}, {5, 6}, {7, 8}};
    std::vector<double> v(5, 1);
    Step step;
    for (int n : {0, 1, 4}) {
        independent(n, a, bodies);
        dependent(n, a, v, step);
        aliased(n);
        std::printf("%g %g %g %g %g\n", a[0], a[3], bodies[3].x, v[4], g);
    }
}
