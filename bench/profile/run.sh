#!/bin/bash
# What sampling costs: a program's time under `whet profile` over its plain time, in turns.
set -euo pipefail
program=$(realpath "$(dirname "$0")/../../examples/demo.c")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

cc -O3 -march=native -fopenmp-simd "$program" -o plain -lm
TIMEFORMAT=%R
for ((round = 0; round < ${ROUNDS:-15}; round++)); do
    { time ./plain >/dev/null; } 2>>plain.txt
    "$WHET" profile "$program" --no-trips --json | jq .seconds >>sampled.txt
done

median() {
    sort -g "$1" | awk '{ times[NR] = $1 } END { print times[int((NR + 1) / 2)] }'
}
awk -v plain="$(median plain.txt)" -v sampled="$(median sampled.txt)" 'BEGIN {
    printf "plain %.3f s, sampled %.3f s: %+.1f%%\n", plain, sampled, 100 * (sampled / plain - 1) }'
