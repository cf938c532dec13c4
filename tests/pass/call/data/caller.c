/* Each call is marked with what the pass does: "inlined", or the code of its refusal. */
#include "shared.h"

#include <math.h>
#include <stdio.h>

#define OWN 100

static double scale = 5, weight = 9, step_copy = 1, a[24];
enum { THIRD = 30 };
struct pair {
    double second, first;
};

static void hides(int n)
{
    double drift = 1;
    for (int i = 0; i < n; i++)
        a[i] += shadowed(drift); /* inlined */
}

int main(void)
{
    Body body = {1, {1, 2, 3, 4}, 5};
    double s = scale + weight + step_copy + THIRD + OWN, two = 2;
    for (int i = 0; i < 24; i++)
        a[i] = i / 7.0 - 1;
    for (int i = 0; i < 4; i++) {
        s += weighted(i, a[i]); /* inlined */
        s += rooted(a[i]); /* inlined */
        s += cell(a, i, 1); /* inlined */
        a[i] = drifting(drift); /* inlined */
        s += own_macro(a[i]); /* inlined */
        s += listed(a[i]); /* inlined */
        s += by_mode(i % 2 ? FAST : SLOW, a[i]); /* inlined */
        s += advance(&body, (real)a[i]); /* inlined */
        s += hashed(&body); /* inlined */
        s += from_header(a[i]); /* inlined */
        s += chained(a[i]); /* inlined */
        s += powered(a[i], a[i + 1]); /* inlined */
        s += powered(a[i], two);
        s += remembers(a[i]); /* scope */
        s += count_here(); /* inlined */
        s += count_there(); /* scope */
        s += own_name(a[i]); /* scope */
        s += own_enum(i); /* scope */
        s += own_record(a[i]); /* scope */
        s += flagged_table(i); /* scope */
        s += undeclared(a[i]); /* output-invalid */
        s += flagged(a[i]); /* output-invalid */
        s += tuned(a[i]); /* other-build */
        set_bits(&a[i + 8]); /* argument */
    }
    for (int i = 1; i < 3; i++)
        s += a[i + step[i]] + sized[i];
    for (int i = 0; i < 4; i++)
        s += cos(angle[i]);
    hides(3);
    for (int i = 0; i < 24; i++)
        printf("%a\n", a[i]);
    printf("%a %a %a\n", s, drift, (double)body.x);
    return 0;
}
