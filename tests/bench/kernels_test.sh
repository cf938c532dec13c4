#!/bin/bash
# The benchmark's table, and its kernels at a small size.
. "$(dirname "$0")/../support/lib.sh"

table() {
    printf '%s\n' "$@" | awk -v tool_list='gcc openblas whet' -f "$ROOT/bench/kernels/table.awk"
}

run table 'one gcc 9 5' 'one gcc 4 5' 'one gcc 1 5' 'one openblas 1 5' 'one whet 2 5.000000000001' \
    'two gcc 8 3' 'two whet 1 3'
assert_matches stdout '^one +4.000 s +4.00 +2.00 +50% of OpenBLAS$'
assert_matches stdout '^two +8.000 s +- +8.00$'
assert_matches stdout '^geometric mean +4.00 +4.00$'

run_status 1 table 'one gcc 4 5' 'one openblas failed' 'one whet 2 5.0001'
assert_matches stdout '^one +4.000 s +failed +differs$'
run_status 1 table 'one gcc 4 5' 'one whet 2 -nan'

export WORK=$SCRATCH/work TOOLS=graphite ROUNDS=1 SIZE=40
KERNELS='lu laplace_*' run bash "$ROOT/bench/kernels/run.sh"
assert_matches stdout '^lu +[0-9.]+ s '
assert_matches stdout '^laplace_fortran +[0-9.]+ s '
KERNELS=none run_status 2 bash "$ROOT/bench/kernels/run.sh"
assert_contains stderr "no kernel is called 'none'"
