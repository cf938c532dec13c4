#!/bin/bash
# The planner proposes what a path profile shows, and the result is right for other data too.
. "$(dirname "$0")/../support/lib.sh"
cp "$HERE/data/patterns.c" .

# steps ROUTINE: that routine's block of the recipe, into a file of its name.
steps() {
    awk -v start="name = \"$1_" 'index($0, start) { on = 1 } on; /^end\)/ { on = 0 }' plan.lua >"$1"
}

run whet paths patterns.c -k 8 -o saved.json
assert_contains stdout 'branch at line 31: repeats tff, 100% of the time'
assert_contains stdout 'branch at line 12: goes one way for 50 iterations on average'
run whet plan patterns.c --paths saved.json -o plan.lua
for routine in masked rows thirds latched tossed; do
    steps $routine
done
assert_contains masked '"version-trips", { counter = "k", trips = 3 }'
assert_contains masked '"split-runs", { line = 11, branch = 1'
assert_contains rows '"version-trips", { counter = "k", trips = 2 }'
assert_contains thirds '"unroll-period", { line = 30, period = 3 }'
assert_contains thirds 'pattern = "tff"'
assert_contains latched '"split-phase", { line = 38, branch = 1 }'
assert_contains latched '"peel", { line = 38, first = 4 }'
assert_lacks tossed 'The branch'

run whet apply patterns.c --recipe plan.lua --set masked_11.plan=runs -o guided.c
for pass in split-runs version-trips unroll-period split-phase; do
    assert_matches stderr "$pass: .*applied"
done
for program in patterns guided; do
    cc -O1 -ffp-contract=off -fopenmp-simd $program.c -o $program
    { ./$program && ./$program other sizes; } >$program.txt
done
assert_same patterns.txt guided.txt

# Single paths show neither the order of a branch's answers nor any trip count but the mean.
run whet plan patterns.c --paths-k 1 -o plan.lua
steps masked
steps rows
assert_contains masked 'trips = 3'
assert_lacks rows version-trips
assert_lacks plan.lua split-runs
assert_lacks plan.lua unroll-period

echo '/* changed */' >>patterns.c
run_status 1 whet plan patterns.c --paths saved.json
assert_contains stderr 'saved.json was made from other source'
