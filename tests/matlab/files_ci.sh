#!/bin/bash
# optimize follows addpath and packages to the hot loops, and keeps all of several equal nests.
. "$(dirname "$0")/../support/lib.sh"

need octave-cli
mkdir lib +shapes
wave() {
    printf 'function y = %s(n)\ny = zeros(1, n);\nfor k = 1:n\n  y(k) = %s;\nend\nend\n' "$1" "$2"
}
wave ripple 'bump(k / n)' >lib/ripple.m
wave ring 'sin(k) * cos(k)' >+shapes/ring.m
printf 'function y = bump(x)\ny = exp(-x * x);\nend\n' >lib/bump.m
cat >main.m <<'END'
addpath('lib'); fprintf('%.17g\n', sum(ripple(40000)), sum(shapes.ring(60000)));
END

run whet optimize main.m --no-compile --trials 1 --budget 30 --patch-only --json
assert_json stdout '.files | sort == ["+shapes/ring.m", "lib/ripple.m"]'
