#!/bin/bash
# fuzz.sh [SECONDS]: fuzzes the MATLAB reader and passes with libFuzzer, which needs clang. Run `make`
# first. The corpus starts from the tests' own .m files and is kept in build/fuzz-matlab.
set -euo pipefail
cd "$(dirname "$0")/../../.."
work=build/fuzz-matlab
mkdir -p "$work/corpus"

mapfile -t sources < <(find src/lang/matlab src/matlab -name '*.c')
read -ra flags < <(pkg-config --cflags glib-2.0 jansson isl)
read -ra libraries < <(pkg-config --libs glib-2.0 jansson isl)
objects=()
for source in "${sources[@]}" tests/lang/matlab/reader_fuzz.c; do
    objects+=("$work/${source//\//_}.o")
    [[ ${objects[-1]} -nt $source ]] ||
        "${CLANG:-clang-19}" -g -fsanitize=fuzzer-no-link,address -D_GNU_SOURCE -Isrc -Ibuild/generated \
            "${flags[@]}" -c "$source" -o "${objects[-1]}"
done
"${CLANG:-clang-19}" -fsanitize=fuzzer,address "${objects[@]}" build/libwhetcore.a "${libraries[@]}" -lm -o "$work/fuzzer"

find tests bench -name '*.m' | while read -r seed; do
    split -l 8 "$seed" "$work/corpus/${seed//\//_}"
done
"$work/fuzzer" "$work/corpus" -max_total_time="${1:-60}" -max_len=600 -timeout=20 -artifact_prefix="$work/"
