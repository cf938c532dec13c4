#!/bin/bash
# No pass may change what the programs in data/ print. They are full of loops that invite a wrong
# rewrite.
. "$(dirname "$0")/../support/lib.sh"

run whet passes
mapfile -t passes < <(cut -d ' ' -f 1 stdout)
for wanted in tile interchange unroll unroll-jam fuse distribute vectorize parallelize; do
    assert_matches stdout "^$wanted "
done

for program in legality.c ordinary.c paths.c legality.f scalars.f90 vectorize.m; do
    cp "$HERE/data/$program" .
    # Its own size is for timing.
    [[ $program != ordinary.c ]] || sed -i 's/: 701;/: 37;/' "$program"
    record_output "$program" expected
    for pass in "${passes[@]}"; do
        CONTEXT="$program after $pass"
        result=${pass//-/_}_$program
        run whet apply "$program" --passes "$pass" --threads 2 -o "$result"
        cmp -s "$program" "$result" || assert_prints "$result" expected
    done
done

# Each of these has one nest with nothing in the way.
for result in {tile,interchange,unroll}_legality.{c,f}; do
    CONTEXT=$result
    ! cmp -s "$result" "${result#*_}" || fail "the pass did not fire"
done
