#!/bin/bash
# Threads and children are counted exactly, and whatever is not counted is reported.
. "$(dirname "$0")/../../support/lib.sh"

run whet paths "$HERE/data/endings.c" --flags '-O1 -fopenmp -pthread' -k 2 --json
assert_lacks stderr 'differs'
jq '(.routines + .skipped) | map({(.name): .}) | add' stdout >routines
assert_json routines '.threaded | .calls == 3 and .loops[0].iterations == 300000'
assert_json routines '.threaded | [.sequences[] | select(.ids | length == 2) | .count] | add == 300000'
assert_json routines '.forking.loops[0].iterations == 200000 - 10'
assert_json routines '.leaving | .unfinished == 2 and .loops[0].iterations == 14'
assert_json routines '."shared:52" | [.paths[].count] == [600, 300]'
assert_json routines '."shared:57".loops == [{line: 59, entries: 2, iterations: 10}]'
assert_contains stderr "'catching' is skipped: it calls _setjmp, which returns twice"
assert_contains stderr "'hiding' is skipped: line 44 has a jump inside a macro"

run whet paths "$HERE/data/endings.c" --flags '-O1 -pthread' --routine threaded --memory 0.001 --json
assert_contains stderr "the counts of 'threaded' are too low"
assert_json stdout '.complete == false and .routines[0].lost > 0'
