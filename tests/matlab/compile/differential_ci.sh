#!/bin/bash
# Generated MATLAB cases with their loops compiled. The seeds are fixed.
. "$(dirname "$0")/../../support/lib.sh"

need lua5.4 octave-cli
run "$HERE/../pass/differential.lua" seed=1000 cases=200 compile=1
cat stdout
assert_matches stdout '^1[0-9][0-9] compiled loops ran to their end$'
