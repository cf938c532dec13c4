#!/bin/bash
# MINPACK and its test problems print the same with every loop tiled or unrolled that can be.
. "$(dirname "$0")/../../support/lib.sh"
need gfortran
examples=/usr/share/doc/minpack-dev/examples
[[ -f $examples/file02.gz ]] || skip "minpack-dev's examples are not installed"

cat >dpmpar.f <<'SOURCE'
      DOUBLE PRECISION FUNCTION DPMPAR(I)
      DOUBLE PRECISION VALUES(3)
      VALUES = (/ EPSILON(1D0), TINY(1D0), HUGE(1D0) /)
      DPMPAR = VALUES(I)
      END
SOURCE
zcat "$examples/file05.gz" >library.f
zcat "$examples/file17.gz" >driver.f
for name in library driver; do
    run whet apply "$name.f" --passes 'tile(size=3),unroll' -o "new-$name.f"
    assert_contains stderr 'unrolled'
done
for prefix in '' new-; do
    run gfortran -w -std=legacy -ffp-contract=off "${prefix}driver.f" "${prefix}library.f" dpmpar.f -o solve
    ./solve <"$examples/file22" >"${prefix}results"
done
assert_contains results 'SUMMARY OF'
assert_same results new-results
