#!/bin/bash
# The tree says all that the text did, however the file was saved, and the preprocessor's traps are
# read for what they are.
. "$(dirname "$0")/../../support/lib.sh"

reprint=$(dirname "$WHET")/tests/reprint
traps=$HERE/data/traps.c

record_output "$traps" expected -fopenmp
for mode in tree edits; do
    "$reprint" "$mode" "$traps" -fopenmp >"$mode.c"
    assert_prints "$mode.c" expected -fopenmp
done
assert_contains tree.c 'cells[(r) * 5 + (c)] = r - c;'
assert_contains edits.c 'AT(r, c) = r - c;'
assert_contains edits.c 'SQUARE(x + 1)'
assert_equal "$(grep -c 'falls through' tree.c)" 1

# The kind of the statements on the line that holds some text.
kinds_at() {
    sed -n "s/^$(grep -nF -m1 -- "$1" "$traps" | cut -d: -f1) //p" kinds | paste -sd,
}
"$reprint" shape "$traps" -fopenmp >kinds
assert_equal "$(kinds_at 'GRID(r, c)')" 'loop,loop,assign'
assert_equal "$(kinds_at '0 < i; i = i - 2')" 'loop,block'
assert_equal "$(kinds_at '#pragma scop')" 'opaque inert: a pragma'
assert_equal "$(kinds_at 'NOTHING(a = 0)')" 'opaque: a macro that is empty in this build,block'
assert_equal "$(kinds_at 'int k = 0; k < 2')" 'loop'
assert_equal "$(kinds_at '#pragma omp barrier')" 'opaque: a pragma'
assert_equal "$(grep -c 'loop directed' kinds)" 5
assert_contains kinds 'opaque: a statement with a preprocessor line inside it'

# A byte order mark, CRLF and Latin-1 in a comment change nothing else.
{
    printf '\xef\xbb\xbf/* caf\xe9 */\r\n'
    sed 's/$/\r/' "$traps"
} >saved.c
"$reprint" tree saved.c -fopenmp >saved_tree.c
assert_equal "$(tr -cd '\r' <saved_tree.c | wc -c)" "$(wc -l <saved_tree.c)"
tail -n +2 saved_tree.c | tr -d '\r' >plain_tree.c
assert_same plain_tree.c tree.c

# Bad input.
printf 'int f(void)\n{\n    return missing;\n}\n' >broken.c
run_status 1 whet apply broken.c
assert_contains stderr "broken.c:3:12: error: use of undeclared identifier 'missing'"
{
    printf 'int f(int x) { return x'
    printf ' + x%.0s' {1..3000}
    printf '; }\n'
} >deep.c
run_status 1 whet apply deep.c
assert_contains stderr 'more than 1000 deep'

# What is rewritten around a skipped pragma is still right in the build that has it.
for pass in tile unroll; do
    run whet apply "$HERE/cases/skipped_pragma.c" --passes "$pass" -o "$pass.c"
    assert_same_behaviour "$HERE/cases/skipped_pragma.c" "$pass.c" -DTHREADED -fopenmp
done

# So deep that clang itself gives up, which leaks what it had built.
{
    printf 'int f(int x) { return '
    printf '!%.0s' {1..100000}
    printf 'x; }\n'
} >deeper.c
run_status 1 env ASAN_OPTIONS=detect_leaks=0 "$WHET" apply deeper.c
assert_contains stderr "whet's limit"
