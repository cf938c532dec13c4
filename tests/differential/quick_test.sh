#!/bin/bash
# A short run of the differential test, in C, C++ and Fortran.
. "$(dirname "$0")/../support/lib.sh"

need lua5.4 gfortran g++ clang clang++
run "$HERE/run.lua" seed=2 programs=3 kernels=40 failures=failures
for language in c cpp fortran; do
    assert_matches stdout "^$language: 40 cases, [1-4][0-9] changed, 0 failed;"
done
