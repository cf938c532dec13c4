#ifndef SHARED_H
#define SHARED_H

#define COUNT 4
#ifndef WIDTH
#define WIDTH 3
#endif
#ifndef REAL
#define REAL double
#endif
#define AT(i, j) ((i) * WIDTH + (j))

typedef REAL real;
typedef struct {
    real x, v[COUNT];
    unsigned long long state;
} Body;
enum Mode { SLOW = 2, FAST };

extern const int step[COUNT];
extern const double angle[COUNT];
extern const double sized[WIDTH];
extern double drift;
static const double half = 0.5;

static int per_file;

static inline int count_here(void)
{
    per_file += 2;
    return per_file;
}

static inline double from_header(double x)
{
    double y = x * half;
    return y + 1;
}

double weighted(int q, double x), rooted(double x), cell(const double *m, int i, int j);
double drifting(double x), remembers(double x), own_name(double x), flagged(double x);
double own_macro(double x), own_enum(int k), listed(double x), powered(double x, double p);
double by_mode(enum Mode mode, double x), tuned(double x), own_record(double x), chained(double x);
double shadowed(double x), flagged_table(int q), undeclared(double x), twice(double x);
real advance(Body *body, real dt);
void set_bits(void *memory);
int count_there(void);
unsigned hashed(Body *body);

#endif
