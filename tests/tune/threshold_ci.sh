#!/bin/bash
# The size below which the original runs follows the program's own sizes, up and down, and a recipe
# is not applied to its own result.
. "$(dirname "$0")/../support/lib.sh"

cat >columns.c <<'END'
#include <stdio.h>
#include <stdlib.h>
static int cells[512][512];
__attribute__((noinline)) void add(int n, int round)
{
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++)
            cells[i][j] += i + j + round;
}
int main(int count, char **words)
{
    int n = atoi(words[count - 1]);
    for (int round = 0; round < 30000000 / (n * n); round++) {
        add(n, round);
        fflush(stdout);
    }
    printf("%d\n", cells[3][5]);
}
END
run whet plan columns.c --flags -O1 --args 512 -o plan.lua
for pair in 512:8192 20:32; do
    run whet tune columns.c --flags -O1 --args "${pair%:*}" --recipe plan.lua --trials 1 -o out
    run whet trials out/trials.db --json
    assert_contains stdout "least_work=${pair#*:}"
done

run whet apply columns.c --flags -O1 --recipe plan.lua -o once.c
cp once.c columns.c
run_status 1 whet apply columns.c --flags -O1 --recipe plan.lua
assert_contains stderr 'already rewritten'
