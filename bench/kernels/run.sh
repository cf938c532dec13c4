#!/bin/bash
# Times each kernel as gcc, Graphite, Polly, OpenBLAS and whet leave it. See docs/benchmarks.md.
set -euo pipefail
shopt -s nullglob
export LC_ALL=C

here=$(realpath "$(dirname "$0")")
whet=$(realpath -e "${WHET:-$here/../../build/whet}")
work=$(realpath -m "${WORK:-${whet%/*}/bench/kernels}")
budget=${BUDGET:-60} rounds=${ROUNDS:-5} threads=${THREADS:-1}
read -ra tools <<<"gcc ${TOOLS:-graphite polly openblas whet}"
flags=(-O3 -march=native -fopenmp-simd)
export OMP_NUM_THREADS=$threads OPENBLAS_NUM_THREADS=$threads
# These would hold OpenBLAS to the code for an older processor.
unset OPENBLAS_CORETYPE OPENBLAS_L2_SIZE
# On a processor that is newer than it, OpenBLAS falls back to its oldest code.
! grep -qw avx512f /proc/cpuinfo || export OPENBLAS_CORETYPE=SkylakeX

graphite_flags=(-floop-nest-optimize) polly_flags=(-mllvm -polly) whet_options=() whet_flags=()
if ((threads > 1)); then
    graphite_flags+=(-floop-parallelize-all "-ftree-parallelize-loops=$threads")
    polly_flags+=(-mllvm -polly-parallel -lgomp)
    whet_options+=(--threads "$threads") whet_flags+=(-fopenmp)
fi

not_applicable=77

# build TOOL SOURCE: makes ./TOOL.
build() {
    local tool=$1 source=$2 compiler=gcc clang=clang-19 extra=()
    case $source in
    *.cpp) compiler=g++ clang=clang++-19 ;;
    *.f | *.[fF]90) compiler=gfortran clang= ;;
    esac
    case $tool in
    gcc) ;;
    graphite) extra=("${graphite_flags[@]}") ;;
    polly)
        [[ -n $clang ]] || return $not_applicable
        compiler=$clang extra=("${polly_flags[@]}")
        ;;
    openblas)
        grep -q WITH_BLAS "$source" || return $not_applicable
        read -ra extra <<<"-DWITH_BLAS $(pkg-config --cflags --libs openblas)"
        ;;
    whet)
        "$whet" optimize "$source" --patch-only --budget "$budget" --args "${SIZE:-}" \
            "${whet_options[@]}" || return 1
        [[ ! -f whet-out/src/$source ]] || source=whet-out/src/$source
        extra=(-I . "${whet_flags[@]}")
        ;;
    *) echo "unknown tool" && return 1 ;;
    esac
    timeout 300 "$compiler" "${flags[@]}" "$source" -o "$tool" "${extra[@]}" -lm
}

# measure SOURCE: prints "KERNEL TOOL SECONDS CHECKSUM" for each run, or "KERNEL TOOL failed".
measure() {
    local source=$1 name=${1%.*} built=() tool status round
    rm -rf "${work:?}/$name"
    mkdir -p "$work/$name"
    cd "$work/$name"
    cp "$here/$source" "$here/kernel.h" .
    for tool in "${tools[@]}"; do
        status=0
        build "$tool" "$source" >"$tool.log" 2>&1 || status=$?
        case $status in
        0) built+=("$tool") ;;
        "$not_applicable") ;;
        *) echo "$name $tool failed" ;;
        esac
    done
    for ((round = 0; round < rounds; round++)); do
        for tool in "${built[@]}"; do
            if timeout 300 "./$tool" ${SIZE:+"$SIZE"} >"$tool.out" 2>>"$tool.log"; then
                awk -v run="$name $tool" '{ value[$1] = $2 }
                    END { print run, value["seconds"], value["checksum"] }' "$tool.out"
            else
                echo "$name $tool failed"
            fi
        done
    done
}

cd "$here"
sources=()
read -ra kernels <<<"${KERNELS:-*}"
for kernel in "${kernels[@]}"; do
    # shellcheck disable=SC2206 # a kernel's name may be a pattern
    found=($kernel.[cf] $kernel.cp[p] $kernel.[fF]90)
    if ((${#found[@]} == 0)); then
        echo "bench: no kernel is called '$kernel'" >&2
        exit 2
    fi
    sources+=("${found[@]}")
done

mkdir -p "$work"
for source in "${sources[@]}"; do
    echo "measuring $source" >&2
    measure "$source"
done >"$work/runs.txt"

echo "$(sed -n '/^model name/{s/.*: //p;q}' /proc/cpuinfo), $threads thread(s), ${flags[*]}"
echo "Speedups over gcc: medians of $rounds interleaved runs, with $budget s for whet. Logs: $work"
awk -v tool_list="${tools[*]}" -f "$here/table.awk" "$work/runs.txt"
