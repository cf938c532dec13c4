// A lambda's parameter has the name of the routine's.
// run: apply --passes unroll
// expect: fired unroll
extern "C" int printf(const char *, ...);
double a[16];
void f(int n, double x)
{
    auto sq = [](double x) { return x * x; };
    double s = sq(x);
    for (int i = 0; i < n; i++)
        a[i] = s * i;
}
int main()
{
    f(9, 2);
    printf("%g\n", a[7]);
}
