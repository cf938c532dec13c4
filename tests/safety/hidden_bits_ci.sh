#!/bin/bash
# A nest that cannot be replayed has its bits compared in the program, wherever it stores them.
. "$(dirname "$0")/verdicts.sh"

cat >p.c <<'END'
#include "slow.h"
#define FAST(x) ((x) * (i == 777 ? 1 + ERROR : 1))
enum { N = 20000 };
double step(double *y, const int *place) {
    double last = 0;
    for (int i = 0; i < N; i++) {
        STORE
    }
    return last;
}
int main(void) {
    double *y = calloc(N + 2, sizeof *y), last = 0;
    int *place = malloc(N * sizeof *place);
    for (int i = 0; i < N; i++)
        place[i] = 7 * i % N;
    for (int t = 0; t < 3; t++)
        y[0] = rand(), last = step(y, place);
    printf("%.3f %.3f\n", y[7], last);
}
END
mv p.c model.c

for store in 'y[place[i]] = slow(1.0 + i);' 'last = slow(i <= 777 ? 1.0 + i : last);'; do
    sed "s/STORE/$store/" model.c >p.c
    hurry '-O1 -DERROR=0x1p-52'
    assert_json stdout '(.changed | not) and (.nests[0].reason | contains("writes other bits"))'
    hurry '-O1 -DERROR=0'
    assert_json stdout '.changed and (.nests[0] | .not_replayed and .not_compared == null)'
    assert_json stdout 'any(.checks[]; test("^step: in 3 calls in the program.*bit for bit"))'
done

# Bits that the original does not repeat prove nothing, either way.
sed 's/STORE/y[place[i]] = slow(1.0 + i); if (!i) y[1 + N] = getpid();/; 1a #include <unistd.h>' model.c >p.c
hurry '-O1 -DERROR=0'
assert_json stdout '.changed and (.nests[0].not_compared | contains("vary from run to run"))'
assert_lacks stdout 'bit for bit'
