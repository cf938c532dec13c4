#!/bin/bash
# What lies in the user's folder already neither hides a wrong result nor gets lost.
. "$(dirname "$0")/../support/lib.sh"
need gfortran

cat >wrong.lua <<'RECIPE'
whet.version(1)
whet.pass({ name = "wrong", summary = "adds 1", pattern = "$a[$i] = $x;", template = "$a[$i] = $x + 1;" })
RECIPE
# program STATEMENTS: a program that sets a[0] to `start` in a loop, and then runs these.
program() {
    cat <<SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
int a[4];
int main(int count, char **words)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    for (int i = 0; i < 4; i++)
        a[i] = i;
    $1
}
SOURCE
}
mkdir home elsewhere
cd home
wrongly=(--recipe ../wrong.lua --passes wrong -o /dev/null)

# Results behind a link, and in a file that is too large to copy.
program 'puts("7"); fprintf(fopen("out/a.dat", "w"), "%d\n", a[3]);' >linked.c
ln -s ../elsewhere out
run_status 1 whet apply linked.c "${wrongly[@]}"
assert_contains stderr 'out/a.dat'
rm out
mkdir out
truncate -s 200M out/a.dat
run_status 1 whet apply linked.c "${wrongly[@]}"
assert_contains stderr 'out/a.dat'

program 'printf("%ld\n", a[3] + now.tv_nsec);' >varying.c
run whet apply varying.c "${wrongly[@]}"
assert_contains stderr 'not checked'

echo mine >report.html
run_status 1 whet optimize varying.c -o . --budget 0
assert_contains stderr 'report.html that whet did not write'

printf '[whet]\nversion=1\nfiles=varying.c\nbudget=7\n' >whet.ini
run whet profile --timeout 50 --save
assert_contains whet.ini budget=7
rm whet.ini

# A module file that is older than its source.
printf 'module k\ninteger, parameter :: n = 5\nend module\n' >k.f90
run gfortran -c k.f90
sed -i s/5/9/ k.f90
printf 'use k\nprint *, n\nend\n' >p.f90
run whet profile p.f90 k.f90 --check 'grep -q 9'

# A link with no -o, and one that strips.
program 'volatile double s = 0; for (int i = 0; i < 100000000; i++) s += a[i & 3];' >slow.c
run whet profile --build 'cc -O2 slow.c' --run ./a.out
assert_lacks stderr 'undefined reference'
run whet profile slow.c --flags '-O2 -s'
assert_contains stdout 'slow.c:'

program 'volatile double s = 0; for (int i = 0; i < 100000; i++) s += a[i & 3]; fclose(fopen(words[1], "w"));' >writes.c
echo mine | tee test.dat >train.dat
run whet fdo writes.c --args "$PWD/test.dat" --train "$PWD/train.dat" --budget 0
assert_contains train.dat mine
