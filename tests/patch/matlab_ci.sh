#!/bin/bash
# Loops of Octave's that were vectorized or compiled are checked, refreshed and reverted too.
. "$(dirname "$0")/../support/lib.sh"
need octave cc

cat >model.m <<'END'
n = 40;
x = (1:n) / 7;
y = zeros(1, n);
for i = 2:n
  y(i) = damp(y(i - 1)) + x(i);
end
printf("%.10g\n", y(n));
END
printf 'function y = damp(x)\n  y = 0.5 * x;\nend\n' >damp.m
cp model.m original.txt
run whet apply model.m --in-place --marked --passes compile
assert_contains model.m 'whet: plain code'
run whet check

sed -i 's/0.5/0.25/' damp.m
run_status 1 whet check
assert_contains stderr 'from damp.m was changed'
sed -i 's/+ x(i)/- x(i)/' model.m original.txt
run whet refresh
assert_contains stdout refreshed
eval "$(sed -n 's/^Build it with: //p' stdout)"
run whet check
octave -q model.m >tuned.txt

run whet revert
assert_same model.m original.txt
assert_equal "$(find . -name '*.[ch]' -o -name '*.mex')" ''
assert_equal "$(octave -q model.m)" "$(cat tuned.txt)"
