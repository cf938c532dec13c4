#!/bin/bash
# Tuning what is not a nest of a program: macros and variables by a printed number, and a lone kernel.
. "$(dirname "$0")/../support/lib.sh"

cat >model.c <<'END'
#include <stdio.h>
#include <stdlib.h>
#ifndef BLOCK
#define BLOCK 1
#endif
int main(void) {
    int depth = getenv("DEPTH") ? atoi(getenv("DEPTH")) : 1;
    printf("answer %d\nscore %d\n", BLOCK == 3 ? 41 : 42, 10 * BLOCK + (depth == 2 ? 5 : 0));
}
END
cat >model.lua <<'END'
whet.version(1)
whet.measure({ pattern = "score (\\d+)", best = "highest" })
whet.build({ macros = { BLOCK = whet.integer("block", 1, 3, 1) }, environment = { DEPTH = whet.integer("depth", 1, 2, 1) } })
END
run whet tune model.c --flags -O0 --recipe model.lua
assert_contains stdout 'block = 2'
assert_contains stdout 'depth = 2'
assert_contains stderr 'different results'

cat >kernel.c <<'END'
double add(int n, double a[n][n], const float *column) {
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++)
            a[i][j] += column[i];
    return a[0][0];
}
END
echo 'whet.version(1) whet.nest({ routine = "add" }, function(nest) nest:apply("interchange") end)' >turn.lua
run whet tune kernel.c --flags -O1 --recipe turn.lua --json \
    --kernel 'add(side = 512, n = side, a[n * n] = random, column[n] = i % 3) * 8'
assert_json stdout ".changed and .nests[0].elements_compared == $((512 * 512))"
run_status 2 whet tune kernel.c --recipe turn.lua --kernel 'add(n = 4, a[16] = 0)'
assert_contains stderr "no value for 'column'"
