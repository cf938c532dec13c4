#!/bin/bash
# `whet analyze` on large Fortran files, beside gfortran -O1. See docs/limits.md.
set -euo pipefail
here=$(realpath "$(dirname "$0")")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

for lines in ${SIZES:-10000 100000}; do
    awk -v lines="$lines" -f "$here/program.awk" >large.f90
    command time -f "$lines lines: whet analyze %e s, %M kB" "$WHET" analyze large.f90 | tail -1
    command time -f "$lines lines: gfortran -O1 %e s, %M kB" gfortran -O1 -c large.f90
done
