#!/bin/bash
# Calibration finds Octave's model by itself, and the regions of a run tell a right model from a
# wrong one. A stand-in for MATLAB takes every call that whet makes of `matlab -batch`.
# shellcheck source=../../profile/events/common.sh
. "$(dirname "$0")/../../profile/events/common.sh"
need octave-cli
export MATLAB_CALLS=$PWD/calls
mkdir bin
cp "$HERE/data/matlab" bin

run whet explain --calibrate --engine bin/matlab -o found.json --unconfined
assert_json found.json '.combinable == [] and .copied_slices == ["strided", "reversed", "indexed", "interior"]'
assert_equal "$(<calls)" probes

PATH=$PWD/bin:$PATH
cp "$HERE/data/published.m" "$ROOT"/tests/project/data/script/*.m .
run whet explain published.m --check --engine matlab --json
assert_json stdout '.model == "matlab-r2018b"'
assert_json stdout '[.statements[] | select(.line == 2 or .line == 4) | .check.holds] == [true, false]'
run whet optimize main.m --cc matlab --trials 1 -o out
assert_json out/result.json '.files == ["smooth_once.m"] and (.checks | any(contains("final variables")))'
echo 'error("no data");' >broken.m
run_status 1 whet profile broken.m --cc matlab
assert_contains stderr 'no data'
assert_contains stderr 'matlab -batch'

need_events
printf '%s\n' 'n = 8e6; A = ones(1, n); B = A + 1;' 'R = A(1:2:n) .* B(1:2:n) + A(2:2:n);' >large.m
echo '{"version": 1, "name": "free", "combinable": [], "copied_slices": []}' >free.json
has_order() {
    run whet explain large.m --check --model "$1" --json
    assert_json stdout ".statements[-1].check | .order_holds == $2 and .regions[0] == \"copy\""
}
attempt has_order found.json true
attempt has_order free.json false
