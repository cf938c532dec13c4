#!/bin/bash
# Line counts against gcov's, on Debian's stb_image and MINPACK.
. "$(dirname "$0")/../../support/lib.sh"
minpack=/usr/share/doc/minpack-dev/examples
need gcov gfortran

# compare FILE LEAST LINES: whet's JSON in stdout against gcov.json, on the lines that both have. At
# least so many must have run, and only the listed ones may differ.
compare() {
    assert_lacks stderr 'differs'
    assert_json stdout '.skipped == [] and .complete'
    jq --arg file "$1" --slurpfile gcov gcov.json '
        ([$gcov[].files[] | select(.file == $file) | .lines[] | {(.line_number | tostring): .count}]
            | add) as $theirs
        | [.routines[] | select(.file == $file) | .lines[]
            | .gcov = $theirs[.line | tostring] | select(.gcov != null)]
        | {lines: length, ran: map(select(.count > 0)) | length,
           different: map(select(.count != .gcov) | .line)}' stdout >compared
    jq -r --arg file "$1" '"\($file): \(.lines) lines, \(.ran) ran, \(.different | length) differ"' \
        compared
    assert_json compared ".ran >= $2 and .different - [$3] == []"
}

# gcov puts a continued statement's count on another of its lines.
continued() {
    awk '/^     [^ ]/ { print NR - 1; print NR }' "$1" | paste -sd,
}

[[ -f /usr/include/stb/stb_image.h ]] || skip 'stb_image is missing'
cp /usr/include/stb/stb_image.h "$ROOT/bench/paths/pictures.c" .
cc -O0 --coverage pictures.c -o pictures -lm
./pictures >printed
gcov --json-format --stdout pictures.gcda >gcov.json
run whet paths pictures.c --flags -O0 -k 2 --top 1 --json
# gcov counts a line again whenever control comes back to it: from an inlined intrinsic, a continued
# condition, a second loop on the line, or the end of the block that it opens.
compare stb_image.h 1000 "$(grep -nE '_mm_|dct_|STBI__CASE|sizes_valid.*&&|JFIF APP0|multiple IHDR' \
    stb_image.h | cut -d: -f1 | paste -sd,)"

[[ -f $minpack/file05.gz ]] || skip "MINPACK's source is missing"
zcat $minpack/file05.gz >minpack.f
zcat $minpack/file17.gz >driver.f
echo '      DOUBLE PRECISION FUNCTION DPMPAR(I)
      DOUBLE PRECISION LIMITS(3)
      LIMITS = [EPSILON(1D0), TINY(1D0), HUGE(1D0)]
      DPMPAR = LIMITS(I)
      END' >limits.f
gfortran -O0 -w -std=legacy --coverage minpack.f driver.f limits.f -o fit
./fit <$minpack/file22 >printed
gcov --json-format --stdout fit-minpack.gcda fit-driver.gcda >gcov.json
run whet paths minpack.f driver.f limits.f --flags '-O0 -std=legacy' --stdin $minpack/file22 \
    -k 2 --top 1 --json
compare minpack.f 300 "$(continued minpack.f)"
compare driver.f 400 "$(continued driver.f)"
