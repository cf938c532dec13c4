#!/bin/bash
# 900 generated cases and some programs from Csmith. The seeds are fixed, so that a change fails
# only for its own faults.
. "$(dirname "$0")/../support/lib.sh"

need lua5.4 gfortran g++ clang clang++ csmith
"$HERE/run.lua" seed=1000 programs=9 csmith=20 jobs=2
