extern double table[100];

double energy(double x);
double square(double x);
double counted(double x);
double counted_below(double x);
double looked_up(int i);
double replaceable(double x);
double namesake(double x);

static inline double clamped(double x)
{
    if (x > 50)
        x = 50;
    return square(x);
}
