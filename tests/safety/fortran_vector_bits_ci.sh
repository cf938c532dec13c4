#!/bin/bash
# gfortran calls a vector exp once an interchange lets it, and six printed digits do not show that.
. "$(dirname "$0")/start.sh"
need gfortran

cp "$HERE/data/vector_bits.f90" p.f90
echo 'whet.version(1) whet.nest({ routine = "step" }, function(nest) nest:apply("interchange") end)' >turn.lua
flags=(-O3 -march=native -fopenmp-simd -ffp-contract=off)
run whet apply p.f90 --recipe turn.lua --reassociate -o turned.f90
gfortran "${flags[@]}" p.f90 -o old
gfortran "${flags[@]}" turned.f90 -o new
[[ $(./old bits) != "$(./new bits)" ]] || skip "this compiler has no vector exp that rounds differently"

run whet apply p.f90 --recipe turn.lua -o held.f90
assert_contains held.f90 '!GCC$ novector'
gfortran "${flags[@]}" held.f90 -o held
[[ $(./old bits) == "$(./held bits)" ]] || fail "the interchange changed the bits"

# whet holds only gfortran to its choice. Under another name, the tuner has to see the difference.
printf '#!/bin/sh\nexec gfortran "$@"\n' >"$SCRATCH/ifort"
chmod +x "$SCRATCH/ifort"
run whet tune p.f90 --cc "$SCRATCH/ifort" --recipe turn.lua --json
assert_json stdout '(.changed | not) and .nests[0].not_replayed != null'
assert_json stdout '.nests[0].reason | test("writes other bits.*vector")'

# No probe can be called from a pure routine, so the doubt remains.
sed 's/^  subroutine step/  pure subroutine step/' p.f90 >pure.f90
run whet tune pure.f90 --cc "$SCRATCH/ifort" --recipe turn.lua --json
assert_json stdout '(.changed | not) and (.nests[0].reason | test("cannot be compared.*vector"))'

# Without the functions the same rewrite is kept, and what it says of the bits is true.
sed -i 's/exp(-a(i, j - 1))/a(i, j - 1)/; s/sin(b(i, j))/b(i, j)/; s/t = 1, 4/t = 1, 10/' p.f90 pure.f90
run whet tune p.f90 --flags -O1 --recipe turn.lua --json
assert_json stdout '.changed and (.nests[0] | .not_replayed and .not_compared == null)'
assert_json stdout '.nests[0].elements_compared >= 2 * 999000'
run whet tune pure.f90 --flags -O1 --recipe turn.lua --json
assert_json stdout '.changed and (.nests[0] | .not_compared and .elements_compared == 0)'
assert_lacks stdout 'bit for bit'
