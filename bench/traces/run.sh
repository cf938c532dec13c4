#!/bin/bash
# What sequences of paths gain: each program as gcc leaves it, and as `whet optimize` does when it
# may see single paths only and when it chooses by itself. The versions run in turns.
set -euo pipefail
export LC_ALL=C
here=$(realpath "$(dirname "$0")")
work=$(realpath -m "${WORK:-${WHET%/*}/bench/traces}")
flags=(-O3 -march=native -fopenmp-simd -I .)
mkdir -p "$work"
cd "$work"
cp "$here"/*.c "$here/../kernels/kernel.h" .

# optimize NAME VERSION [OPTION...]: builds the program NAME.VERSION.
optimize() {
    local source=$1.c out=$1-$2
    rm -rf "$out"
    "$WHET" optimize "$source" --patch-only --budget "${BUDGET:-20}" -o "$out" "${@:3}" \
        >"$out.log" 2>&1
    [[ ! -f $out/src/$source ]] || source=$out/src/$source
    gcc "${flags[@]}" "$source" -o "$1.$2" -lm
}

median() {
    awk '$1 == "seconds" { print $2 }' "$1.txt" | sort -g |
        awk '{ times[NR] = $1 } END { print times[int((NR + 1) / 2)] }'
}

printf '%-20s %8s %8s %8s %11s\n' program gcc 'K = 1' 'K = 12' 'over K = 1'
for name in ${PROGRAMS:-masked_convolution channels mesh_cells}; do
    gcc "${flags[@]}" "$name.c" -o "$name.gcc" -lm
    optimize "$name" single --paths-k 1
    optimize "$name" sequences
    rm -f "$name".*.txt
    for ((round = 0; round < ${ROUNDS:-9}; round++)); do
        for version in gcc single sequences; do
            "./$name.$version" >>"$name.$version.txt"
        done
    done
    # The compiler is free to fuse products and sums here, which moves the last digits.
    awk '$1 == "checksum" { if (!first) first = $2; if (($2 / first - 1) ^ 2 > 1e-10) exit 1 }' \
        "$name".*.txt
    awk -v name="$name" -v gcc="$(median "$name.gcc")" -v single="$(median "$name.single")" \
        -v own="$(median "$name.sequences")" \
        'BEGIN { printf "%-20s %8.3f %8.3f %8.3f %11.2f\n", name, gcc, single, own, single / own }'
done
