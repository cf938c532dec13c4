#!/bin/bash
# A file that is redirected into whet is the program's input. Of a pipe whet says that it is not.
. "$(dirname "$0")/start.sh"

program 'int main(void) { double s; while (scanf("%lf", &s) == 1) printf("%f\n", work(s)); }'
echo 3 >input
run whet profile p.c --check 'grep -q "^[0-9]"' --save <input
assert_contains whet.ini stdin=input
echo 3 | run whet profile p.c
assert_contains stderr --stdin
# The rest of a list that a loop is reading is not.
printf '1\n2\n' >list
while read -r _; do
    run whet profile p.c --check '! grep -q .'
done <list
