#!/bin/bash
# No input crashes or hangs the Fortran reader and printer. INPUTS is how many to try, from a
# fixed seed, and FUZZ_FOLDER keeps the program and its corpus between runs.
. "$(dirname "$0")/../../support/lib.sh"
need clang-19 pkg-config

folder=${FUZZ_FOLDER:-$PWD/fuzz}
mkdir -p "$folder/corpus" empty
if [[ ! -x $folder/fuzz ]]; then
    echo 'ROW(language_fortran)' >"$folder/languages.inc"
    read -ra libraries <<<"$(pkg-config --cflags --libs glib-2.0 jansson)"
    run clang-19 -g -O1 -D_GNU_SOURCE -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
        -I "$ROOT/src" -I "$folder" "$HERE/fuzz.c" \
        "$ROOT"/src/{base,il,effects,lang,lang/fortran{,/read,/read/derived,/print}}/*.c \
        "${libraries[@]}" -lm -o "$folder/fuzz"
fi
find "$ROOT/tests" \( -iname '*.f' -o -iname '*.f90' \) -exec cp {} "$folder/corpus" \;
cd empty
"$folder/fuzz" "$folder/corpus" -seed=1 -runs="${INPUTS:-5000}" -timeout=10 -max_len=6000 \
    -artifact_prefix="$folder/" 2>../log || fail "the fuzzer has found a fault" <(grep -v "^#[0-9]" ../log | tail -40)
tail -1 ../log
