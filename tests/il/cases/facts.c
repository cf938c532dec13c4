// run: analyze --json --routine scatter
// expect: json [.loops[].parallel] == [true, false, false] and .loops[0].private == ["t"]
// expect: json [.assumptions[].fact] == ["independent(i)"]
// expect: remark assumed without proof: independent(i) [assumed]
// run: analyze --json --routine gather
// expect: json .loops[0] | .parallel and .checks == []
// expect: json [.assumptions[].fact] == ["disjoint(to, from)"]
// run: analyze --json --routine unsaid
// expect: json [.loops[].parallel] == [false, false, false] and .assumptions == []
// expect: remark ignored: a fact cannot stand under #if
// expect: remark ignored: there is no fact 'disjiont'; did you mean 'disjoint'?
// expect: remark ignored: write this fact as range(VARIABLE, LEAST, MOST)
// expect: remark ignored: the next statement is not a counted loop with that counter
// run: analyze --json --routine shift
// expect: json .loops[0].parallel and [.assumptions[].fact] == ["range(k, 0, 8)"]
// run: analyze --json --routine mapped
// expect: json .loops[0].parallel and [.assumptions[].fact] == ["pure(abs_of)"]
// run: apply --passes parallelize --threads 2
// expect: fired parallelize 4
// expect: remark assumed without proof: pure(abs_of) [assumed]
#include <stdio.h>

static double x[40], y[40];
static int order[8] = {3, 1, 7, 0, 2, 6, 5, 4};
int abs_of(int value) __asm__("abs");

static void scatter(int n)
{
    double t, carried = 0;
#pragma whet independent(i) // order is a permutation
    for (int i = 0; i < n; i++) {
        t = i + 1;
        x[order[i]] += t * t;
    }
    for (int i = 0; i < n; i++)
        x[order[i]] += 1;
#pragma whet independent(i)
    for (int i = 0; i < n; i++) {
        y[order[i]] = carried;
        carried = x[i];
    }
}

static void gather(int n, double *to, const double *from)
{
#pragma whet disjoint(to, from)
    for (int i = 0; i < n; i++)
        to[i] += from[(int)to[i] % 8];
}

static void unsaid(int n, int k, double *to, const double *from)
{
#ifdef __STDC__
#pragma whet disjoint(to, from)
#endif
/*
#pragma whet disjoint(to, from)
*/
#pragma whet disjiont(to, from)
#pragma whet range(k, 8, 0)
    for (int i = 0; i < n; i++)
        to[i] += from[(int)to[i] % 8];
    for (int i = 0; i < k; i++)
        x[i + 8] += x[i];
#pragma whet independent(j)
    for (int i = 0; i < n; i++)
        x[order[i]] += 1;
}

static void shift(int k)
{
#pragma whet range(k, 0, 8)
    for (int i = 0; i < k; i++)
        x[i + 8] += x[i];
}

#pragma whet pure(abs_of)
static void mapped(int n)
{
    for (int i = 0; i < n; i++)
        y[i] += abs_of(i - 4);
}

int main(void)
{
    scatter(8);
    gather(8, y, x);
    unsaid(8, 20, x, x);
    shift(8);
    mapped(8);
    for (int i = 0; i < 40; i++)
        printf("%g %g\n", x[i], y[i]);
}
