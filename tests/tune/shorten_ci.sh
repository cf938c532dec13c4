#!/bin/bash
# Variants of a long nest are ranked on fewer time steps, but the winner is checked on all of them.
. "$(dirname "$0")/../support/lib.sh"

cat >steps.c <<'END'
#include <stdio.h>
#define STEPS 40000
double x[1000];
void advance(void) {
    for (int t = 0; t < STEPS; t++)
        for (int i = 1; i < 1000; i++)
            x[i] = x[i - 1] / 3 / 5 / 7 / 9 / 11 * 0 + t % 39999;
}
int main(void) { advance(); }
END
cat >early.lua <<'END'
whet.version(1)
whet.pass({ name = "guess", pattern = "$x = $zero + $t % $period;", template = "$x = $t;" })
whet.nest({ routine = "advance" }, function(nest) nest:apply("guess") end)
END
run whet tune steps.c --flags -O1 --recipe early.lua --json
assert_json stdout '(.changed | not) and .nests[0].trials[0].end == "differed"'
run whet trials
assert_contains stdout '"measured"'
