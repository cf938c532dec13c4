#!/bin/bash
# The study's accuracy falls with the rate, and repair removes the errors that it promises to.
. "$(dirname "$0")/common.sh"
cp "$HERE/data/sorter.c" .

whet fdo sorter.c --flags -O2 --args '2000000 250' --study --seeds 5 --budget 0 --json \
    --html study.html >study.json
assert_json study.json '[.rates[].rate] == [1e-2, 1e-3, 1e-4, 1e-5, 1e-6]'
assert_json study.json '.rates | first.raw.overlap > 0.98 and last.raw.overlap < 0.9'
assert_json study.json '.rates | last.raw | .zero_count > 0 and .inconsistent > 0 and .misranked > 0'
assert_json study.json 'all(.rates[].rectified; .zero_count == 0 and .inconsistent == 0)'
assert_json study.json 'all(.rates[]; .rectified.unweighted_overlap > .raw.unweighted_overlap)'
assert_json study.json '[.rates[3].raw.seeds[].overlap] | unique | length == 5'
assert_json study.json '.timed == 0 and .correlation.overlap == null'
assert_equal "$(grep -c '<circle' study.html)" 100
[[ ! -e whet-out ]] || fail 'the study has written a profile'
