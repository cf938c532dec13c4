// A statement that another build's definition leaves out is never printed as its expansion.
// whet-flags: -DVERBOSE
// run: apply --passes 'propagate,scalar-replace,unroll(factor=2)'
// expect: lacks 41)
// expect: fired propagate
#include <cstdio>
#ifdef VERBOSE
#define TRACE(place, value) (place += (value))
#else
#define TRACE(place, value) ((void)0)
#endif

struct Solver {
    double *out;
    void run(int n)
    {
        int mark = 41;
        out[1] = mark;
        TRACE(out[0], mark);
        for (int i = 0; i < n; i++)
            TRACE(out[2], i);
    }
};

int main()
{
    double out[3] = {};
    Solver{out}.run(3);
    std::printf("%g %g %g\n", out[0], out[1], out[2]);
}
