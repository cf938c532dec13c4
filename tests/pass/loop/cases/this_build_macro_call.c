// run: apply --passes this-build
// expect: refused opaque
// expect: unchanged
// Joined into one test, the two would not compile in a build without AT_LEAST.
#ifndef OLD
#define AT_LEAST(version) (version < 3)
#endif

void fill(int n, double *a)
{
    for (int i = 0; i < n; i++) {
        a[i] = 1;
#ifdef AT_LEAST
#if AT_LEAST(2)
        a[i] = 2;
#endif
#endif
    }
}
