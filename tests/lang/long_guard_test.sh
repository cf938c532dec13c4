#!/bin/bash
# gcc vectorizes the loop behind a long guard, and later passes do not check again what that has.
. "$(dirname "$0")/../support/lib.sh"
need gcc gfortran

for file in many_arrays.c many_arrays.f90; do
    run whet apply "$HERE/data/$file" --flags '-O3 -fopenmp-simd' -o "$file" \
        --passes 'guard(routine=blend),vectorize(routine=blend)'
    assert_same_behaviour "$HERE/data/$file" "$file"
    assert_contains "$file" checks_pass
    [[ $(grep -ciw else "$file") == 1 ]] || fail "$file has more than one guard" "$file"
    run gcc -O3 -fopenmp-simd -fopt-info-vec-optimized -c "$file"
    first=$(grep -n 'omp simd' "$file" | head -1 | cut -d: -f1)
    last=$(grep -niw else "$file" | cut -d: -f1)
    awk -F: -v first="$first" -v last="$last" \
        '/loop vectorized/ && $2 >= first && $2 < last { found = 1 } END { exit !found }' stderr ||
        fail "the fast loop of $file stays scalar" stderr "$file"
done
