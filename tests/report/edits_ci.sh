#!/bin/bash
# Making the edit that a refusal asks for removes the obstacle, and leaves the output as it was.
. "$(dirname "$0")/../support/lib.sh"

# follow FILE PASSES ADVICE...: each piece is given for the file, and none once it is followed.
follow() {
    local file=$1 passes=$2 advice
    cp "$HERE/data/$file" .
    run whet apply "$file" --passes "$passes" -o "refused_$file"
    for advice in "${@:3}"; do assert_contains stderr "$advice"; done
    sed -E 's|^.*/\* advised:(.*) \*/$|\1|; s|^.*[%!] advised:||' "$file" >"advised_$file"
    run whet apply "advised_$file" --passes "$passes" -o "followed_$file"
    for advice in "${@:3}"; do assert_lacks stderr "$advice"; done
    assert_same_behaviour "$file" "followed_$file"
}

turn() { echo "interchange(routine=$1, order=${2:-j}:i)"; }
follow edits.cpp "$(turn checked), $(turn between), $(turn reused), $(turn exposed c), $(turn rows),
    unroll(routine=bounded)" 'write [] if the subscript is always in range' 'declare it before the nest' \
    'give this use a variable of its own' 'make it a local variable' 'copy them to local variables' \
    'set them before it'
assert_contains stderr 'reordered the loops to c, i'
assert_matches stderr 'unroll: .*\[applied\]'

run whet apply edits.cpp --passes 'skew(routine=skewed)' -o refused.cpp
assert_contains stderr 'apply distribute first'
run whet apply edits.cpp --passes 'distribute(routine=skewed), skew(routine=skewed)' -o skewed.cpp
assert_matches stderr 'skew: .*\[applied\]'
assert_same_behaviour edits.cpp skewed.cpp

follow edits.f90 'scalarize(routine=scattered), scalarize(routine=shifted, line=15)' \
    'write it as DO CONCURRENT' 'assign what is not elemental to an array first'
assert_equal "$(grep -c 'scalarize: .*\[applied\]' stderr)" 2

need octave-cli
follow edits.m vectorize 'abs() or max(x, 0) rules that out' 'abs() rules that out' \
    'make the array before the loop' 'move the loop into a function'
assert_equal "$(grep -c 'vectorized k \[applied\]' stderr)" 4
