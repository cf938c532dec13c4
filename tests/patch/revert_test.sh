#!/bin/bash
# `whet revert` gives back the original bytes with the user's later edits, and loses none of those.
. "$(dirname "$0")/../support/lib.sh"

cat >plain.c <<'END'
#include <stdio.h>
double a[9][9], b[9];
static void simple(void)
{
	for (int j = 0; j < 9; j++) /* a "comment" \ */ 
		for (int i = 0; i < 9; i++)
			a[i][j] += i;
}
static void guarded(int n)
{
    for (int i = 0; i < n; i++)
        b[i] += 2;
}
static void in_place(int n)
{
#define THREE 3
    for (int i = 0; i < n; i++)
        b[i] *= THREE;
}
int main(void) { simple(); guarded(9); in_place(9); printf("%g %g\n", a[2][1], b[8]); return 0; }
END
mark() {
    run whet apply "$1" -o "$2" --marked --passes \
        'interchange(routine=simple),guard(work=4,routine=guarded),guard(work=4,routine=in_place)'
}

sed 's/$/\r/' plain.c >crlf.c
{ printf '\xef\xbb\xbf' && head -c -1 plain.c; } >unended.c
for file in plain.c crlf.c unended.c; do
    mark $file marked.c
    assert_contains marked.c 'whet: record of simple_tuned'
    assert_contains marked.c 'whet: plain code'
    assert_same_behaviour $file marked.c
    run whet check marked.c
    run whet revert marked.c
    assert_same marked.c $file
done

# One hunk at a time, in any order.
mark plain.c tuned.c
cp tuned.c marked.c
for name in guarded_tuned simple_tuned in_place_tuned; do
    run whet revert marked.c --only $name
    assert_lacks marked.c $name
    assert_same_behaviour plain.c marked.c
    run whet check marked.c
done
assert_same marked.c plain.c
run_status 1 whet revert tuned.c --only simple
assert_contains stderr simple_tuned

# Edits to the plain code stay.
sed '0,/b\[i\] += 2/s//b[i] += 5/; /plain code\./,/end of plain/s/\*= THREE/-= THREE/' tuned.c >marked.c
run_status 1 whet check marked.c
assert_equal "$(grep -c '\[stale\]' stderr)" 2
run whet revert marked.c
sed 's/+= 2/+= 5/; s/\*= THREE/-= THREE/' plain.c >expected.c
assert_same marked.c expected.c

# A simple rewrite is the only copy, so an edit to it counts as it is, and outlives a revert.
sed '0,/a\[i\]\[j\] += i/s//a[i][j] += 7/' tuned.c >marked.c
run whet check marked.c
run whet revert marked.c
assert_contains marked.c 'a[i][j] += 7'
assert_lacks marked.c 'whet:'

# An edit to a tuned routine alone goes only by force, and damaged marks stop everything.
sed '/start of guarded_tuned/,$s/return 1/return 0/' tuned.c >marked.c
run_status 1 whet revert marked.c
assert_contains stderr 'would be lost'
run whet revert marked.c --force
assert_same marked.c plain.c
sed '/whet: end of simple_tuned/d' tuned.c | tee damaged.c >marked.c
run_status 1 whet revert marked.c
assert_same marked.c damaged.c
