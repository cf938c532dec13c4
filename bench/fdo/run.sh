#!/bin/bash
# What sampled feedback gains and costs beside the compilers' own, on inputs that were not trained on;
# and how long a large routine takes to repair. See docs/fdo.md.
set -euo pipefail

here=$(realpath "$(dirname "$0")")
whet=$(realpath -e "${WHET:-$here/../../build/whet}")
work=$(realpath -m "${WORK:-${whet%/*}/bench/fdo}")
read -ra options <<<"${OPTIONS:-}"
mkdir -p "$work"
cd "$work"
cp "$here"/{images.c,javascript.c,documents.cpp,train.js,test.js} .

# compare NAME COMPILER ARGUMENT...
compare() {
    "$whet" fdo "${@:3}" --cc "$2" --baselines --budget "${BUDGET:-60}" -o "$1-$2" --json \
        "${options[@]}" >"$1-$2.json"
    jq -r --arg name "$1, $2" -f "$here/table.jq" "$1-$2.json"
}

images() {
    compare images "$1" images.c --flags -O2 --train '1 512 90' --args '2 448 24'
}

javascript() {
    compare javascript "$1" javascript.c /usr/share/duktape/duktape.c \
        --flags '-O2 -I/usr/share/duktape' --train 'train.js 200' --args 'test.js 40'
}

documents() {
    local compiler=${1/gcc/g++}
    compare documents "${compiler/clang/clang++}" documents.cpp --flags -O2 --train '1 400' \
        --args '2 60'
}

repair() {
    local libraries TIMEFORMAT='gcc -O2 compiles it in %R s'
    read -ra libraries <<<"$(pkg-config --cflags --libs glib-2.0)"
    cc -O2 -I "$here/../../src" "$here/repair.c" "${whet%/*}/libwhetcore.a" "${libraries[@]}" -lm \
        -o repair
    awk -v blocks=10000 -f "$here/routine.awk" >large.c
    rm -f large.gcda
    gcc -O2 --coverage large.c -o large
    ./large
    ./repair large.gcno large.gcda
    time gcc -O2 -c large.c
}

for program in ${PROGRAMS:-images javascript documents repair}; do
    case $program in
    repair) repair ;;
    images | javascript | documents)
        for compiler in ${COMPILERS:-gcc clang-19}; do
            "$program" "$compiler"
        done
        ;;
    *)
        echo "no program is called '$program'" >&2
        exit 2
        ;;
    esac
done
