// T is another type in the caller than in the function that is seen through.
// run: apply --passes hoist
// expect: fired hoist
extern "C" int printf(const char *, ...);
template <class T> T mix(T x, int n)
{
    return x * ((T)1 / (T)n);
}
double a[8], b[8] = {1, 2, 3, 4, 5, 6, 7, 8};
template <class T> void f(T n)
{
    for (T i = 0; i < n; i++)
        a[i] = mix(b[i], n);
}
int main()
{
    f(8);
    printf("%g\n", a[7]);
}
