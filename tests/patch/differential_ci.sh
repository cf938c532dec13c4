#!/bin/bash
# Generated programs, with their tuned code in routines of its own.
. "$(dirname "$0")/../support/lib.sh"

need lua5.4 gfortran g++ clang clang++
"$ROOT/tests/differential/run.lua" marked=yes seed=2000 programs=3 kernels=50
