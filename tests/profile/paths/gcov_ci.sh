#!/bin/bash
# Line counts against gcov's, on Debian's stb_image and MINPACK.
. "$(dirname "$0")/../../support/lib.sh"
minpack=/usr/share/doc/minpack-dev/examples
need gcov gfortran

# compare FILE DATA LEAST MOST RULE: whet's JSON in stdout against gcov's reading of DATA, on the
# lines that both have. At least so many must have run, and at most so many may differ. The jq filter
# RULE must explain each of those from gcov's count, that of its busiest block, and its next line's.
compare() {
    assert_lacks stderr 'differs'
    assert_json stdout '.skipped == [] and .complete'
    gcov --all-blocks --stdout "$2" | awk -F: -v file="$1" '
        $3 == "Source" { is_wanted = $4 == file }
        is_wanted && $1 ~ /[0-9#%]/ && $2 + 0 > 0 {
            printf "{\"line\": %d, \"block\": %d, \"count\": %d}\n", $2, $2 ~ /block/, $1 }' >gcov.json
    jq --arg file "$1" --slurpfile gcov gcov.json '
        def table(block): $gcov | map(select(.block == block)) | group_by(.line)
            | map({(.[0].line | tostring): map(.count) | max}) | add;
        table(0) as $lines | table(1) as $blocks
        | [.routines[] | select(.file == $file) | .lines[] | (.line | tostring) as $key
            | . + {gcov: $lines[$key], block: $blocks[$key], next: $lines[.line + 1 | tostring]}
            | select(.gcov != null)]
        | {lines: length, ran: map(select(.count > 0)) | length,
           different: map(select(.count != .gcov))}' stdout >compared
    jq -r --arg file "$1" '"\($file): \(.lines) lines, \(.ran) ran, \(.different | length) differ"' \
        compared
    assert_json compared ".ran >= $3 and (.different | length <= $4 and all($5))"
}

[[ -f /usr/include/stb/stb_image.h ]] || skip 'stb_image is missing'
cp /usr/include/stb/stb_image.h "$ROOT/bench/paths/pictures.c" .
cc -O0 --coverage pictures.c -o pictures -lm
./pictures >printed
run whet paths pictures.c --flags -O0 -k 2 --top 1 --json
# gcov counts a line again whenever control comes back to it.
compare stb_image.h pictures.gcda 1000 60 '.count == .block and .count < .gcov'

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
run whet paths minpack.f driver.f limits.f --flags '-O0 -std=legacy' --stdin $minpack/file22 \
    -k 2 --top 1 --json
compare minpack.f fit-minpack.gcda 300 0 false
# gcov has a continued computed GO TO's full count on its last line.
compare driver.f fit-driver.gcda 400 3 '.count == .next'
