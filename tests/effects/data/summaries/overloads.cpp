namespace model {
double step(double x);
double step(int x);
}

void run(double *a, int n)
{
    for (int i = 0; i < n; i++)
        a[i] = model::step(a[i]); // parallel
    for (int i = 0; i < n; i++)
        a[i] = model::step(i);
}
