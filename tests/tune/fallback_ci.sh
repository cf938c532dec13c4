#!/bin/bash
# A variant whose run-time check fails on the program's data is said to, and not to be slow.
. "$(dirname "$0")/../support/lib.sh"

cat >smear.c <<'END'
#include <stdio.h>
static double line[4001], table[9];
static int order[4000];
static void smear(int n, double *to, const double *from) {
    for (int i = 0; i < n; i++)
        to[i] = from[i] / 3 + table[order[i]];
}
int main(void) {
    for (int t = 0; t < 10000; t++)
        smear(4000, line + 1, line);
    printf("%a\n", line[9]);
}
END
cat >smear.lua <<'END'
whet.version(1)
whet.nest({ routine = "smear" }, function(nest) nest:apply("guard") end)
END
run whet tune smear.c --flags -O1 --recipe smear.lua --json
assert_json stdout '.nests[0].trials[0].switched'
assert_json stdout '.nests[0].reason | test("run-time check .* fails in most calls")'
