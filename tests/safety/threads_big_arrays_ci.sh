#!/bin/bash
# -fopenmp moves a Fortran program's large arrays to the stack: --threads must not break it, and the
# user's own build must work once they add what whet says.
. "$(dirname "$0")/start.sh"
need gfortran make

cp "$HERE/data/big_arrays.f90" p.f90
printf 'p: p.f90\n\tgfortran -O1 p.f90 -o p\n' >Makefile
gfortran -O1 p.f90 -o serial
unset OMP_STACKSIZE
[[ $(ulimit -Hs) == unlimited ]] || skip "the stack's limit cannot be lifted here"
ulimit -Ss 8192

run optimize --build make --run ./p --threads 2 --trials 2
assert_contains stdout 'OMP_NUM_THREADS=2 OMP_STACKSIZE=512M -fopenmp'
assert_contains stdout 'ulimit -s unlimited'

run optimize p.f90 --flags -O1 --threads 2 --trials 2 --json
assert_json stdout '.changed'
mapfile -t flags < <(jq -r '.build.flags[]' stdout)
mapfile -t environment < <(jq -r '.build.environment[]' stdout)
gfortran -O1 "${flags[@]}" whet-out/src/p.f90 -o threaded
assert_equal "$(ulimit -s "$(jq -r .build.stack_limit stdout)" && env "${environment[@]}" ./threaded)" "$(./serial)"

# Under a hard limit the user could not run it with threads either.
ulimit -s 8192
run optimize p.f90 --flags -O1 --threads 2 --trials 2 --json
assert_contains stderr '--threads was left out'
assert_json stdout '.changed and .build.flags == [] and any(.caveats[]; contains("8192 KiB"))'
assert_lacks whet-out/src/p.f90 'omp parallel'
gfortran -O1 whet-out/src/p.f90 -o patched
assert_equal "$(./patched)" "$(./serial)"
