#!/bin/bash
# Enough generated MATLAB cases for every pass to change a hundred. The seeds are fixed, so that a
# change fails only for its own faults.
. "$(dirname "$0")/../../support/lib.sh"

need lua5.4 octave-cli
run "$HERE/differential.lua" seed=1000 cases=4000
cat stdout
assert_equal "$(grep -c ' changed [1-9][0-9][0-9]' stdout)" 7
