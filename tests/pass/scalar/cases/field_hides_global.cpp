// A field hides the global of a function that is seen through.
// run: apply --passes hoist
// expect: fired hoist
// expect: contains ::scale
extern "C" int printf(const char *, ...);
double scale = 3;
inline double f(double x)
{
    return x * (scale * scale);
}
double a[8], b[8] = {1, 2, 3, 4, 5, 6, 7, 8};
struct S {
    double scale = 10;
    void run(int n)
    {
        for (int i = 0; i < n; i++)
            a[i] = f(b[i]);
    }
};
int main()
{
    S s;
    s.run(8);
    printf("%g\n", a[7]);
}
