#!/bin/bash
# What `whet optimize` gains on small applications, in whole-program time and by its patch alone.
# The two versions run in turns, and must print the same when built without fused multiply-adds.
set -euo pipefail
export LC_ALL=C
here=$(realpath "$(dirname "$0")")
work=$(realpath -m "${WORK:-${WHET%/*}/bench/applications}")
flags=(-O3 -march=native)
mkdir -p "$work"
cd "$work"

# build SOURCE PROGRAM [FLAG...]
build() {
    local compiler=gcc
    [[ $1 != *.cpp ]] || compiler=g++
    [[ $1 != *.f90 ]] || compiler=gfortran
    "$compiler" "${flags[@]}" "${@:3}" "$1" -o "$2" -lm
}

median() {
    sort -g "$1" | awk '{ times[NR] = $1 } END { print times[int((NR + 1) / 2)] }'
}

status=0
TIMEFORMAT=%R
printf '%-18s %8s %8s %8s\n' program gcc whet speedup
for source in ${PROGRAMS:-columns.f90 network.cpp tridiagonal.c}; do
    name=${source%.*}
    cp "$here/$source" .
    rm -rf "$name-out" "$name".*.times
    "$WHET" optimize "$source" --patch-only \
        --flags "${flags[*]}" --budget "${BUDGET:-30}" -o "$name-out" \
        >"$name.log" 2>&1
    tuned=$name-out/src/$source
    [[ -f $tuned ]] || tuned=$source
    build "$source" "$name.gcc" -ffp-contract=off
    build "$tuned" "$name.whet" -ffp-contract=off
    if [[ $("./$name.gcc") != "$("./$name.whet")" ]]; then
        printf '%-18s differs\n' "$source"
        status=1
        continue
    fi
    build "$source" "$name.gcc"
    build "$tuned" "$name.whet"
    for ((round = 0; round < ${ROUNDS:-5}; round++)); do
        for version in gcc whet; do
            { time "./$name.$version" >/dev/null; } 2>>"$name.$version.times"
        done
    done
    awk -v name="$source" -v gcc="$(median "$name.gcc.times")" -v own="$(median "$name.whet.times")" \
        'BEGIN { printf "%-18s %8.3f %8.3f %8.2f\n", name, gcc, own, gcc / own }'
done
exit $status
