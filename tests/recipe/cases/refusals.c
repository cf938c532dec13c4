// What the recipes that ship with whet refuse.
// run: apply --recipe blas --reassociate
// expect: refused shape
// expect: refused layout
// expect: unchanged
void copies(int n, double a[n][n][n])
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            for (int k = 0; k < n; k++)
                a[i][j][k] = 0;
}

void tables(int n, double **c, double **a, double **b)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            for (int k = 0; k < n; k++)
                c[i][j] += a[i][k] * b[k][j];
}
