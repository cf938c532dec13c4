#!/bin/bash
# run.sh [NAME...]: optimizes each script with Octave, and prints the speedups that whet confirmed
# by interleaved runs, without Octave's start. BUDGET is the seconds of search for each.
set -euo pipefail
cd "$(dirname "$0")"
results=$(mktemp -d)
trap 'rm -rf "$results"' EXIT
(($# > 0)) || set -- *.m

for script; do
    name=${script%.m}
    "${WHET:-../../build/whet}" optimize --no-compile "$name.m" --budget "${BUDGET:-10}" -o "$results/$name" --json \
        2>"$results/log" >"$results/json" || {
        cat "$results/log" >&2
        exit 1
    }
    echo "$name $(jq '.speedup.ratio // 1' "$results/json")"
done | awk '{ printf "%-16s %8.1fx\n", $1, $2; sum += log($2) }
            END { printf "%-16s %8.1fx\n", "geometric mean", exp(sum / NR) }'
