#!/bin/bash
# optimize hands back a patch with new files and the commands that build them, or .m files alone.
. "$(dirname "$0")/../../support/lib.sh"

need octave-cli patch
mkdir model
cat >model/steps.m <<'END'
function n = steps(x)
  n = 0;
  while x ~= 1
    if mod(x, 2) == 0, x = x / 2; else, x = 3 * x + 1; end
    n = n + 1;
  end
end
END
cat >model/longest.m <<'END'
most = 0;
for k = 1:900
  most = max(most, steps(k));
end
disp(most);
exit(0);
END

run whet optimize model/longest.m --budget 3 --no-compile -o plain
assert_json plain/result.json '.build.commands == [] and (.files | all(endswith(".m")))'

run whet optimize model/longest.m --budget 5
assert_contains stdout "may not hold under MATLAB's JIT"
assert_json whet-out/result.json '.speedup > 5 and (.files | index("model/whet_mex.c"))'
run patch -p1 -i whet-out/changes.patch
jq -r '.build.commands[]' whet-out/result.json >build.sh
run sh -e build.sh
WHET_MEX_TRACE=1 run octave-cli -qf --no-history --path model model/longest.m
assert_equal "$(cat stdout)" 178
assert_contains stderr 'has run'
assert_lacks stderr 'hands over'
