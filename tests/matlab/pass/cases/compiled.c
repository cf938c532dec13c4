// run: apply --passes vectorize-array,hoist-array,preallocate,repack,drop-slice,reuse-slice,simplify-range
// expect: unchanged
// expect: refused arrays-fixed
void scale(double *a, int n)
{
    for (int i = 0; i < n; i++)
        a[i] = a[i] * (n + 1);
}
