#!/bin/bash
# For a program of forty regions the summary fits a screen, and the page groups and links the rest.
. "$(dirname "$0")/../support/lib.sh"

{
    echo '#include <stdio.h>'
    echo 'static double a[4096]; static int next[4096];'
    for routine in $(seq 8); do
        echo "__attribute__((noinline)) void part$routine(int n) {"
        for nest in $(seq 5); do
            echo "  for (int i = 1; i < n; i++)"
            echo "    a[i] = a[next[i]] / $((routine + nest)).5 + 1;"
            echo '  if (a[1] < 0) puts("negative");'
        done
        echo '}'
    done
    echo 'int main(void) {'
    echo '  for (int i = 1; i < 4096; i++) next[i] = i - 1;'
    echo '  for (int step = 0; step < 700; step++) {'
    for routine in $(seq 8); do echo "    part$routine(4096);"; done
    printf '%s\n' '  }' '  printf("%.17g\n", a[4095]);' '}'
} >forty.c

run whet optimize forty.c --budget 15 --trials 1 --patch-only
assert_json whet-out/result.json '.nests | length > 25 and all(.changed or (.reason | length > 0))'
[ "$(wc -l <stdout)" -le 40 ] || fail "the summary is longer than a screen" stdout
[ "$(wc -l <stderr)" -le 40 ] || fail "there are too many remarks" stderr
assert_matches stdout '[0-9]+ other nests, '
# Each nest has several plans, of which at most one was tried.
assert_lacks whet-out/result.json 'only variant'

page=whet-out/report.html
assert_matches $page '% in part[1-8]: [0-9] smaller nests?, unchanged</summary>'
assert_matches $page 'href="#nest-[0-9]+-[0-9]+"'
grep -o 'href="#[^"]*"' $page | sed 's/href="#//; s/"//' | sort -u >links
grep -o ' id="[^"]*"' $page | sed 's/ id="//; s/"//' | sort >targets
assert_equal "$(comm -23 links targets)$(uniq -d targets)" ''
