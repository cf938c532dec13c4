#!/bin/bash
# many.sh NESTS STEPS: prints a program of equal nests that cannot be replayed, whose calls differ
# in size. In each, slow(x) stands for x.
cat <<END
#include <stdio.h>
#include <stdlib.h>
enum { N = 512 };
static volatile int delay = 40, rest = REST;
int place[N];
double y[N];
__attribute__((noinline)) static double wait(double x, int turns) {
    for (int i = 0; i < turns; i++)
        x = x * 0.5 + x * 0.5;
    return x;
}
static double slow(double x) { return wait(x, delay + rest); }
static double quick(double x) { return wait(x, rest); }
static double worse(double x) { return wait(x, 2 * (delay + rest)); }
END
for ((k = 1; k <= $1; k++)); do
    echo "void step$k(int n) {
    for (int i = 0; i < n; i++)
        y[place[i]] += slow($k + i);
}"
done
echo "int main(void) {
    for (int i = 0; i < N; i++)
        place[i] = 7 * i % N;
    for (int t = 0; t < $2; t++) {"
for ((k = 1; k <= $1; k++)); do
    echo "        step$k(t % 4 ? N / 32 : N);"
done
cat <<'END'
    }
    printf("%.17g %g\n", y[7], quick(1) + worse(1));
}
END
