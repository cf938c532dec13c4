// run: apply --passes clear-once
// expect: refused nothing-to-do
// expect: unchanged
// Moved before the time loop, the clear would change the i that the first step reads.
double in_header(int n, int steps, int i)
{
    double w[30], total = 0;
    for (int t = i; t < steps; t++) {
        for (i = 0; i < 30; i++)
            w[i] = 0;
        for (i = 1; i < n; i++)
            w[i] = t;
        total += w[0] + w[2];
    }
    return total;
}

double in_body(int n, int steps, int i)
{
    double w[30], total = 0;
    for (int t = 0; t < steps; t++) {
        total += i;
        for (i = 0; i < 30; i++)
            w[i] = 0;
        for (i = 1; i < n; i++)
            w[i] = t;
        total += w[0] + w[2];
    }
    return total;
}
