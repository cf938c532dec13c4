#!/bin/bash
# gcc takes the profile without a warning, and lays the code out by it.
. "$(dirname "$0")/common.sh"
cp "$HERE/data/sorter.c" .

whet fdo sorter.c --flags -O2 --args '1000 128' --train '3000000 256' --budget 0.01 --json \
    --html page.html >leftward.json
assert_json leftward.json '.compiler == "gcc" and .collector == "bursty" and .speedup.runs >= 2'
assert_contains page.html 'bursty counters'
build_as_told leftward.json -c -o sorter.o
assert_equal "$(section_of right sorter.o)" .text.unlikely
assert_equal "$(section_of left sorter.o)" .text.hot

# The other way round, from exact counters and two weighted runs.
run whet fdo sorter.c --flags -O2 --args '1000 128' --train '20000 0' --train '1000 0' \
    --weights 1,3 --collect exact --budget 0 -o other
assert_contains stdout 'inconsistency: 0 '
assert_matches <(counters other/fdo/sorter.gcda) '^23000$'
eval "$(sed -n 's/^Build: *//p' stdout) -Werror -c -o sorter.o"
assert_equal "$(section_of left sorter.o)" .text.unlikely
assert_equal "$(section_of right sorter.o)" .text.hot

run_status 1 whet fdo sorter.c --flags -O1 --args '5 128' -o none
assert_contains stderr 'too few samples'
[[ ! -e none ]] || fail 'a profile was written all the same'

run_status 2 whet fdo sorter.c --train a --weights 1,2
assert_contains stderr 'one number for each --train'
run_status 2 whet fdo sorter.c --train a --weights 0.5
run_status 2 whet fdo sorter.c --collect often
run_status 2 whet fdo sorter.c --study --rate 0.1
