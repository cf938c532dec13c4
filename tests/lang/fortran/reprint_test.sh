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
    run whet apply "$HERE/data/$name" --passes 'tile(size=3),unroll' -o "passes-$name"
    assert_contains stderr 'tiled'
    assert_contains stderr 'unrolled'
    assert_prints "passes-$name" expected "${flags[@]}"
done

assert_contains tree-old.f 'BETWEEN TWO PARTS'
assert_contains passes-old.f 'SQ(DBLE(I + 1))'
assert_contains passes-macros.F 'AT(I, J)'
assert_contains passes-modern.f90 'max0('

# The file as other editors save it.
{ printf '\xef\xbb\xbf' && sed 's/$/\r/' "$HERE/data/modern.f90"; } >saved.f90
run whet apply saved.f90 --passes 'tile(size=3),unroll' -o passes-saved.f90
{ printf '\xef\xbb\xbf' && sed 's/$/\r/' passes-modern.f90; } >wanted.f90
assert_same passes-saved.f90 wanted.f90
