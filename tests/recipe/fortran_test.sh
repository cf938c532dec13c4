#!/bin/bash
# Labels, patterns and templates serve Fortran as they do C.
. "$(dirname "$0")/../support/lib.sh"

need gfortran
program=$HERE/data/products.f90

run whet apply "$program" --json --passes 'unroll-jam(label=COLUMNS, routine=MULTIPLY)'
assert_json stdout '[.steps[].line] == [22]'
run whet apply "$program" --json --passes 'interchange(label=20, order=i:k)'
assert_json stdout '[.steps[].line] == [23]'

run whet apply "$program" --recipe blas --reassociate --tolerance 0
assert_contains stderr 'keep its output'
assert_matches stdout "call dgemm\('N', 'T',"

sed -n '/^whet.pass/,/^})/p' "$ROOT/docs/own-passes.md" >mine.lua
run whet apply "$program" --recipe mine.lua --passes 'unroll-two(routine=multiply)'
assert_contains stderr 'keep its output'
assert_matches stdout 'a\(at ?\+ ?1, ?k\)'
