#!/bin/bash
# Compiled loops leave what the plain ones do, and hand over with nothing changed where they must.
. "$(dirname "$0")/../../support/lib.sh"

need octave-cli
cp -r "$HERE/data/program/." .
export WHET_MEX_TRACE=1

octave_runs() {
    run octave-cli -qf --no-history "$1.m"
}

for script in loops hand_over corners; do
    octave_runs $script
    mv stdout $script.expected
done
for file in loops hand_over corners first_above; do
    run whet apply $file.m --passes compile --in-place
    assert_contains stderr 'build it with: cc -O2'
done
run cc -ffp-contract=off -fno-builtin -fPIC -c whet_mex.c
for source in whet_*_*_*.c; do
    run cc -ffp-contract=off -fno-builtin -fPIC -shared "$source" whet_mex.o -lm -o "${source%c}mex"
done

octave_runs loops
assert_same stdout loops.expected
assert_lacks stderr 'hands over'
assert_equal "$(grep -c 'has run' stderr)" 11

octave_runs hand_over
assert_same stdout hand_over.expected
assert_contains stderr 'hands over: sqrt gives a complex number'
assert_equal "$(grep -c 'hands over' stderr)" 3

octave_runs corners
assert_same stdout corners.expected
assert_equal "$(grep -c 'has run' stderr) $(grep -c 'hands over' stderr)" '3 5'

# An edit to the loop, or to a function in its file, is noticed.
cp corners.m compiled.m
for edit in 's/s.codes(k) = 65;/& x(1) = 0;/' 's/r = ans;/r = 0;/'; do
    sed "$edit" compiled.m >corners.m
    octave_runs corners
    assert_contains stderr 'hands over: the loop, or a function or handle in its file, has been edited'
    assert_equal "$(grep -c 'has run' stderr)" 2
done

# An edit to a function that was compiled into a loop takes effect; a comment does not matter.
sed -i '1a % The plain recursion.' lib/fibonacci.m
octave_runs loops
assert_lacks stderr 'hands over'
sed -i 's/f = n;/f = n + 100;/' lib/fibonacci.m
octave_runs loops
assert_contains stderr 'hands over: a function has been edited'
assert_contains stdout '302 of steps'

# A file of the user's is never replaced.
echo mine >whet_mex.h
cp "$HERE/data/program/hand_over.m" .
run_status 1 whet apply hand_over.m --passes compile --in-place
assert_contains stderr 'whet_mex.h is in the way'
assert_same hand_over.m "$HERE/data/program/hand_over.m"
