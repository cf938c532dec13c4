#!/bin/bash
# The tree says all that the text does, and passes leave programs that print the same.
. "$(dirname "$0")/../../support/lib.sh"
need gfortran

reprint=$(dirname "$WHET")/tests/reprint
flags=(-w -std=legacy -I "$HERE/data")
for name in old.f modern.f90 macros.F; do
    record_output "$HERE/data/$name" expected "${flags[@]}"
    for mode in tree edits; do
        "$reprint" "$mode" "$HERE/data/$name" >"$mode-$name"
        assert_prints "$mode-$name" expected "${flags[@]}"
    done
    for pass in 'tile(size=3)' unroll; do
        result=${pass%(*}-$name
        run whet apply "$HERE/data/$name" --passes "$pass" -o "$result"
        assert_contains stderr '[applied]'
        assert_prints "$result" expected "${flags[@]}"
    done
done

assert_contains tree-old.f 'BETWEEN TWO PARTS'
assert_contains unroll-old.f 'SQ(DBLE(I + 1))'
assert_contains unroll-macros.F 'AT(I + 1, J) = I + 1'
assert_contains tile-modern.f90 'max0('

# The file as other editors save it.
{ printf '\xef\xbb\xbf' && sed 's/$/\r/' "$HERE/data/modern.f90"; } >saved.f90
run whet apply saved.f90 --passes 'tile(size=3)' -o tile-saved.f90
{ printf '\xef\xbb\xbf' && sed 's/$/\r/' tile-modern.f90; } >wanted.f90
assert_same tile-saved.f90 wanted.f90
