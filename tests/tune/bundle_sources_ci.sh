#!/bin/bash
# A bundle brings the headers and modules that its sources need, and knows which files are hot.
. "$(dirname "$0")/../support/lib.sh"
need gfortran c++ zstd

cp -r "$HERE/data/bundled" home
options=(--recipe ../turn.lua --flags)
cd home/c
run whet bundle main.c step.c "${options[@]}" '-O1 -Iinclude' -o ../../c.whet
mv include ..
run_status 1 whet bundle main.c step.c "${options[@]}" '-O1 -I../include' -o ../../outside.whet
assert_contains stderr 'include/sweep.h is outside the current folder'

cd ../cpp
run whet bundle main.cpp step.cpp "${options[@]}" -O1 -o ../../cpp.whet

cd ../fortran
gfortran -c lib/kinds.f90 -Jlib -o lib/kinds.o
echo 'module unused; end module' >lib/unused.f90
run whet bundle main.f90 sweeps.f90 lib/kinds.o "${options[@]}" '-O1 -Ilib' -o ../../fortran.whet

cd ../..
rm -r home
tar -tf fortran.whet >listing
assert_contains listing tree/lib/kinds.f90
assert_lacks listing unused
tar -xOf cpp.whet bundle.json >manifest
assert_json manifest '.version == 2 and any(.hot[]; . == {file: "sweep.hpp", includer: "step.cpp"})'

for language in c fortran; do
    run whet tune $language.whet --trials 1 -o $language --json
    assert_json stdout '.nests[0] | .not_replayed == null and .trials[0].speedup > 0'
done
