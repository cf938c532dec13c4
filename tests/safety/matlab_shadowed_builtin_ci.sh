#!/bin/bash
# The script adds a folder whose round.m replaces the built-in one.
. "$(dirname "$0")/start.sh"

need octave-cli
mkdir util
printf 'function y = round(x)\n  y = floor(x(1) + 0.25);\nend\n' >util/round.m
printf 'function r = f(x)\nn = numel(x); r = zeros(1, n);\nfor k = 1:n\n    r(k) = 2 * round(x(k));\nend\nend\n' >f.m
printf "addpath('util');\nr = f(ones(1, 30000));\ndisp(sum(r))\n" >s.m
run optimize s.m --in-place
run octave-cli -q --eval 'addpath util; disp(sum(f(1:100)))'
assert_equal "$(<stdout)" 10100
