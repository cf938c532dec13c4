#!/bin/bash
# The file itself has CALL SMOOTH(N,A,A), on a path that tuning does not run.
. "$(dirname "$0")/start.sh"
need gfortran

cp "$HERE/data/aliased_call.f" p.f
echo 'whet.version(1) whet.nest({ routine = "smooth" }, function(nest) nest:apply("interchange") end)' >turn.lua
run whet tune p.f --flags '-O2 -std=legacy' --recipe turn.lua
assert_contains whet-out/src/p.f 'LOC('
gfortran -O2 -std=legacy p.f -o old
gfortran -O2 -std=legacy whet-out/src/p.f -o new
./old aliased >expected
./new aliased >actual
assert_same expected actual
