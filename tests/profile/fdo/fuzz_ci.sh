#!/bin/bash
# No .gcno or .gcda crashes or hangs their readers or the repair. SECONDS_TO_FUZZ is for how long to
# try, and FUZZ_FOLDER keeps the program and its corpus between runs.
. "$(dirname "$0")/../../support/lib.sh"
need clang-19 gcc-11 pkg-config

folder=${FUZZ_FOLDER:-$PWD/fuzz}
mkdir -p "$folder/corpus"
read -ra libraries <<<"$(pkg-config --cflags --libs glib-2.0)"
[[ -x $folder/fuzz ]] ||
    run clang-19 -g -O1 -D_GNU_SOURCE -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
        -I "$ROOT/src" "$HERE/fuzz.c" "$ROOT"/src/base/{arena,diag,source}.c \
        "$ROOT"/src/profile/fdo/{balance,flow,gcov,groups,prior,rectify}.c "${libraries[@]}" \
        -o "$folder/fuzz"
for compiler in gcc gcc-11; do
    $compiler -O1 -fprofile-generate -ftest-coverage "$HERE/data/sorter.c" -o sorter
    for runs in 1 2; do
        ./sorter 5000 100 >/dev/null
        cat sorter.gcno sorter.gcda >"$folder/corpus/$compiler-$runs"
    done
    rm sorter.gcda
done
"$folder/fuzz" "$folder/corpus" -max_total_time="${SECONDS_TO_FUZZ:-15}" -timeout=10 \
    -artifact_prefix="$folder/" 2>log || fail "the fuzzer has found a fault" <(grep -v '^#[0-9]' log | tail -40)
tail -1 log
