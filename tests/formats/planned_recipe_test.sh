#!/bin/bash
# A recipe as the first release planned it still applies, with the plans that it names.
. "$(dirname "$0")/../support/lib.sh"
cp "$HERE"/data/version1/kinds.{c,lua} .

run whet apply kinds.c --flags -DSMALL --recipe kinds.lua -o planned.c --set main_65.enabled=false \
    --set solve_23.plan=order --set smooth_31.plan=rows --set align_43.plan=wave
for pass in register-tile interchange unroll-jam split vectorize; do
    assert_matches stderr "$pass: .*applied"
done
assert_same_behaviour kinds.c planned.c -DSMALL
