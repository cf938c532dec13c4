// run: apply --passes 'run-ahead(routine=stepping)'
// expect: refused nothing-to-do
// expect: unchanged
// run: apply --passes 'prefetch-search(routine=search)'
// expect: refused nothing-to-do
// expect: unchanged
// A prefetch before these statements would repeat a side effect, or come before one.
void stepping(int n, const int *first, const double *restrict a, double *restrict b)
{
    for (int i = 0; i < n; i++) {
        int k = first[i];
        b[i] = a[k++];
    }
    for (int i = 0; i < n; i++) {
        int k = first[i];
        int next = first[k++];
        b[i] = next + k;
    }
}

int search(int n, const double *a, double x)
{
    int low = -1, high = n;
    while (high - low > 1) {
        int k = (low + high) / 2 + 1;
        if (--k, a[k] > x)
            high = k;
        else
            low = k;
    }
    return low;
}
