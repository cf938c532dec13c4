#!/bin/bash
# optimize follows addpath and packages to the hot loops, and keeps all of several equal nests.
. "$(dirname "$0")/../support/lib.sh"

need octave-cli
mkdir lib +shapes
wave() {
    printf 'function y = %s(n)\ny = zeros(1, n);\nfor k = 1:n\n  y(k) = %s;\nend\nend\n' "$1" "$2"
}
wave ripple 'bump(k / n)' >lib/ripple.m
# Octave warns of this &, and not of the rewrite's.
wave ring 'sin(k); if k > 1 & k < 9, y(k) = 0; end; y(k) = y(k) * cos(k)' >+shapes/ring.m
printf 'function y = bump(x)\ny = exp(-x * x);\nend\n' >lib/bump.m
cat >main.m <<'END'
addpath('lib');
fprintf('%.17g\n', sum(ripple(40000)), sum(shapes.ring(60000)));
END

run whet optimize main.m --no-compile --trials 1 --budget 30 --patch-only --json
assert_json stdout '.files | sort == ["+shapes/ring.m", "lib/ripple.m"]'
# Each nest is timed with the other rewritten. Alone, the smaller could not even gain 2x.
assert_json stdout '[.nests[] | select(.changed).speedup.ratio] | min > 3'
