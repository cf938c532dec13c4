// A reference has the name of a parameter.
// run: apply --passes unroll
// expect: fired unroll
extern "C" int printf(const char *, ...);
double a[16];
void f(int n, double x)
{
    if (n > 100) {
        const double &x = a[0];
        printf("%g", x);
    }
    for (int i = 0; i < n; i++)
        a[i] = x * i;
}
int main()
{
    f(9, 2);
    printf("%g\n", a[7]);
}
