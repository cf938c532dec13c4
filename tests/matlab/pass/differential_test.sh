#!/bin/bash
# A short run of the differential test for MATLAB, in which every pass must change some case.
. "$(dirname "$0")/../../support/lib.sh"

need lua5.4 octave-cli
run "$HERE/differential.lua" seed=1 cases=200
assert_equal "$(grep -c ' changed [1-9]' stdout)" 7
assert_matches stdout '^200 cases, 1[0-9][0-9] changed, [0-3]?[0-9] of which fail as written, 0 wrong$'
