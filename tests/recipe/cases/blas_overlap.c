// A factor and the result are one array under two spellings.
// run: apply --recipe blas --reassociate
// expect: refused dependence
// expect: unchanged
void f(int n, int off, double *m, double *restrict b)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            for (int k = 0; k < n; k++)
                (m + n)[i * n + j] += m[i * n + k] * b[k * n + j];
}
