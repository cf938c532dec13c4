#!/bin/bash
# A binary result with a time stamp is compared around the stamp. One that cannot be compared is
# not said to match.
. "$(dirname "$0")/verdicts.sh"

program '#include <time.h>
int main(void) {
    work(1);
    struct timespec t;
    clock_gettime(CLOCK_REALTIME, &t);
    FILE *f = fopen("out.nc", "wb");
    fwrite(&t, sizeof t, 1, f);
    fwrite(c, 1, sizeof c, f);
    fclose(f);
    puts("step 100 done");
}'
run optimize p.c --json
assert_json stdout '.changed and any(.checks[]; test("results match .*out.nc.*: 20971.. of 2097168 binary"))'
assert_json stdout 'any(.caveats[]; startswith("masked in out.nc"))'

# FAST spoils a call, but not in the run that compares bits. So only the file can show it.
cat >p.c <<'END'
#include "slow.h"
#define FAST(x) ((x) + (call == 3 && !is_compared ? ERROR : 0))
double y[20000];
int is_compared;
void step(int call) {
    for (int i = 0; i < 20000; i++)
        y[i] = slow(y[i] + i);
}
int main(void) {
    is_compared = getenv("LD_BIND_NOW") != NULL;
    step(1), step(2), step(3);
    struct timespec t;
    clock_gettime(CLOCK_REALTIME, &t);
    FILE *f = fopen("out.nc", "wb");
    for (int i = 0; i < STAMPS; i++)
        fwrite(&t, sizeof t, 1, f);
    fwrite(y, 1, sizeof y, f);
    puts("step 3 done");
}
END
hurry '-O1 -DERROR=1 -DSTAMPS=1'
assert_json stdout '(.changed | not) and (.nests[0].reason | contains("out.nc, which is binary, differs at offset"))'

hurry '-O1 -DERROR=0 -DSTAMPS=100000'
assert_json stdout '.changed and any(.caveats[]; startswith("out.nc is not compared"))'
assert_json stdout 'any(.checks[]; startswith("only a part of the output"))'
assert_lacks stdout 'results match'
