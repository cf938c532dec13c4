#!/bin/bash
# A repacking that loses is tried, and dropped.
. "$(dirname "$0")/../support/lib.sh"
need octave-cli

printf '%s\n' 'n = 2000; A = 1:n; B = A / 2; C = A / 3;' 'R = (B(1:n) + C(1:n)) + A(1:n);' >sums.m
cat >repack.lua <<'END'
whet.version(1)
whet.nest({ line = 2 }, function(nest) nest:apply("repack") end)
END
# Only the repacked script clears variables. Here that takes so long that no noise can hide it.
mkdir slow
cat >slow/clear.m <<'END'
function clear(varargin)
  pause(0.2);
  evalin('caller', sprintf("builtin('clear', '%s');", varargin{:}));
end
END
echo "addpath('$PWD/slow');" >slow/octaverc
export OCTAVE_SITE_INITFILE=$PWD/slow/octaverc
run whet tune sums.m --recipe repack.lua --trials 1 -o out
assert_json out/result.json '.changed == false'
assert_json out/result.json '.nests[0].trials | length == 1 and .[0].end == "measured"'
[[ ! -e out/src/sums.m ]] || fail 'the repacked script was kept'
