#!/bin/bash
# A MATLAB program is profiled and optimized through the function beside it, timers and all, and a
# change that only its final variables show is caught.
. "$(dirname "$0")/../support/lib.sh"
need octave-cli

cp "$HERE"/data/script/*.m .
run whet optimize main.m --no-compile --trials 1 -o out
assert_json out/result.json '.files == ["smooth_once.m"] and (.checks | any(contains("final variables")))'
assert_contains out/src/smooth_once.m 'whet: vectorized k'
assert_same smooth_once.m "$HERE/data/script/smooth_once.m"

printf 'x = 1 ./ (1:20000);\ns = 0;\nfor k = 1:20000\n  s = s + x(k);\nend\n' >silent.m
run whet plan silent.m --no-compile -o silent.lua
assert_contains silent.lua vectorize-array
# An engine whose cumsum is wrong stands in for a wrong rewrite.
mkdir faulty
printf 'function y = cumsum(x)\n  y = sum(x) + 1;\nend\n' >faulty/cumsum.m
echo "addpath('$PWD/faulty');" >faulty/octaverc
export OCTAVE_SITE_INITFILE=$PWD/faulty/octaverc
run whet tune silent.m --recipe silent.lua --trials 1 -o refused
assert_json refused/result.json '.changed == false'
assert_contains refused/result.json 'the final variables'

echo 'error("no data");' >broken.m
run_status 1 whet profile broken.m
assert_contains stderr 'no data'
