#!/bin/bash
# An opt-in is offered only if it is off, and was measured to pay.
. "$(dirname "$0")/../../support/lib.sh"
unset WHET_PATCH_ONLY
result=whet-out/result.json

# Each addition waits for the last, so a reordered sum is many times faster.
cat >sum.c <<'END'
#include <stdio.h>
static float values[4096];
__attribute__((noinline)) float add(int n, const float *a)
{
    float sum = 0;
    for (int i = 0; i < n; i++)
        sum += a[i];
    return sum;
}
int main(int count, char **words)
{
    for (int i = 0; i < 4096; i++)
        values[i] = 1.0f / (float)(i + 1);
    double total = 0;
    for (int round = 0; round < 60000; round++)
        total += values[0] = add(4096 - count, values) / 16;
    printf("%.9g\n", total);
}
END
flags='-O3 -march=native -fopenmp-simd -fno-lto -fno-unroll-loops'
run whet optimize sum.c --flags "$flags" --budget 600 --trials 1
assert_json $result '[.offers[] | select(.option | startswith("--reassociate"))] | length == 1 and
    (.[0] | .speedup.ratio > 1.5 and .largest_difference > 0 and .largest_difference < 1e-4)'
assert_matches stdout '^  - --reassociate.*: another [0-9.]+x.*move by up to'

# The offer holds as it is spelt, and is not made again.
read -ra option < <(jq -r '.offers[0].option' $result)
run whet optimize sum.c --flags "$flags" --budget 600 --trials 2 "${option[@]}"
assert_json $result '.changed and all(.offers[]; .option | startswith("--reassociate") | not)'

# Unmeasured, it is not suggested.
run whet optimize sum.c --flags "$flags" --trials 1 --patch-only -o plain
assert_lacks stdout --reassociate
assert_lacks stderr --reassociate
