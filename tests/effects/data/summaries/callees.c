double total;

void split(double v, double *lo, double *hi)
{
    *lo = v * 0.25;
    *hi = v * 0.75;
}

static void inner(double *o, int i)
{
    o[i] += 1;
}

void outer(double *o, int i)
{
    inner(o, i);
    o[i] *= 2;
}

void cross(const double *a, const double *b, double *c)
{
    c[0] = a[1] * b[2] - a[2] * b[1];
    c[1] = a[2] * b[0] - a[0] * b[2];
    c[2] = a[0] * b[1] - a[1] * b[0];
}

double dot(const double *a, const double *b, int n)
{
    double s = 0;
    for (int k = 0; k < n; k++)
        s += a[k] * b[k];
    return s;
}

void advance(double *a, int i)
{
    a[i + 1] += a[i];
}

void tally(int i)
{
    total += i;
}

#ifdef UPWIND
void chosen(double *a, int i)
{
    a[i + 1] = a[i];
}
#else
void chosen(double *a, int i)
{
    a[i] += 1;
}
#endif
