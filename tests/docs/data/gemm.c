void gemm(int n, const double *a, const double *b, double *c)
{
    for (int i = 0; i < n; i++)
        for (int k = 0; k < n; k++)
            c[i * n + k] += a[k] * b[i];
}
