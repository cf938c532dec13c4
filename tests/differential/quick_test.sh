#!/bin/bash
# A short run of the differential test, in C and in Fortran.
. "$(dirname "$0")/../support/lib.sh"

need lua5.4 gfortran
run "$HERE/run.lua" seed=2 programs=3 kernels=20 failures=failures
assert_matches stdout '^60 cases, [1-9][0-9] changed, 0 failed$'
