#!/bin/bash
# explain ranks statements by their time in the installed engine, and says what slows each loop.
. "$(dirname "$0")/../support/lib.sh"
need octave-cli

cat >timed.m <<'END'
clear all;
x = ones(1, 3000);
for k = 2:3000
  x(k) = x(k - 1) * x(k - 1);
end
function r = slowly(a)
  for q = 1:3
    pause(0.25);
    if q == 2, r = a; return; end
  end
end
R = [];
for k = 1:2
  R(:, k) = slowly(k) + x(:);
end
END
run whet explain timed.m --json
assert_json stdout '.model == "octave" and .seconds >= 1'
# The pauses bound these from below, however busy the machine is.
assert_json stdout "[.ranking[] | select(.share * $(jq .seconds stdout) > 0.99) | .line] | contains([7, 8, 13, 14])"
assert_json stdout '[.ranking[].share] | . == (sort | reverse)'
assert_json stdout '.ranking[] | select(.line == 13) | .reasons | .[0] | test("line 14 takes")'
# Most of this loop runs without timers, and its statement still gets its time.
assert_json stdout '(.statements[] | select(.line == 4).share) > (.ranking[] | select(.line == 3).share) / 4'

printf 'R = [];\nfor k = 1:100\n  R(:, k) = rand(9, 1);\nend\n' >growing.m
run whet explain growing.m --no-run
assert_contains stdout 'an array may grow in it'
run whet explain timed.m --no-run
assert_contains stdout "it cannot be vectorized: line 4: 'x(k - 1)' may be the 'x(k)'"
assert_lacks stdout 'time:'

# A file that cannot be timed is still explained.
echo 'y = 2 * missing(1:3) + 1;' >broken.m
run whet explain broken.m
assert_contains stderr "not ranked by time, as the file fails when it is run: error: 'missing' undefined"
assert_contains stdout 'chain:'
printf 'function y = f(x)\n  y = 2 * x + 1;\nend\n' >f.m
run whet explain f.m
assert_contains stderr 'its function takes arguments'
run whet explain f.m --engine ./matlab --json
assert_contains stderr './matlab is not installed'
assert_json stdout '.model == "matlab-r2018b" and .seconds == null'
