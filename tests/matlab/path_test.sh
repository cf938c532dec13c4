#!/bin/bash
# A built-in function's name is trusted only if nothing on the program's path can replace it.
. "$(dirname "$0")/../support/lib.sh"

need octave-cli
loop=$'for k = 1:numel(x)\n  r(k) = round(x(k));\nend'

# project FILE OPENING: main.m runs OPENING and calls f. FILE is a function of the user's.
project() {
    CONTEXT="$1 after $2"
    rm -rf p
    mkdir -p p/lib "p/$(dirname "$1")"
    printf 'function y = %s(x, varargin)\n  y = x(1);\nend\n' "$(basename "$1" .m)" >"p/$1"
    printf 'function r = f(x)\nr = zeros(size(x));\n%s\nend\n' "$loop" >p/f.m
    printf '%s\ndisp(sum(f(1:100)));\n' "$2" >p/main.m
}

rewrite() {
    run whet apply p/f.m --passes vectorize "$@"
}

replaced() {
    project "$@"
    rewrite
    assert_contains stderr "'round(x(k))' is not known to work on each element alone"
}

trusted() {
    project "$@"
    rewrite
    assert_contains stdout 'vectorized k'
    assert_lacks stdout which
}

guarded() {
    project "$@"
    rewrite
    assert_contains stdout '@which'
}

replaced lib/round.m 'addpath lib -end'
replaced lib/round.m "addpath('.', \"lib\", 1);"
replaced lib/a/b/round.m "addpath(genpath('lib'));"
replaced lib/round.m "[here, ~] = fileparts(mfilename('fullpath')); addpath(fullfile(here, 'lib'));"
replaced lib/round.m "path([pwd filesep 'lib'], path);"
replaced lib/a/round.m "old = cd('lib'); addpath('a'); cd(old);"
replaced lib/round.m 'cd lib'
replaced private/round.m ''
replaced @double/round.m ''
replaced lib/+a/+b/round.m 'addpath lib; import a.b.*'
replaced lib/+a/round.m 'import a.round'
replaced lib/round.m $'1;\nfunction y = round(x)\n  y = x(1);\nend'

for call in setup "run('setup.m')" 'source setup.m'; do
    project lib/round.m "$call"
    echo "addpath lib" >p/setup.m
    rewrite
    assert_contains stderr 'is not known to work on each element alone'
done

project lib/round.m ''
OCTAVE_PATH=$PWD/p/lib rewrite
assert_contains stderr 'is not known to work on each element alone'

mkdir -p elsewhere/bin
echo "addpath('$PWD/p/lib'); f(1);" >elsewhere/bin/start.m
rewrite --with elsewhere/bin/start.m
assert_contains stderr 'is not known to work on each element alone'

project lib/reshape.m 'addpath lib'
rewrite
assert_contains stderr "needs the function 'reshape'"

# Octave's repmat calls prod.
loop=${loop/round(x(k))/x(k) ^ 2} project lib/prod.m 'addpath lib'
rewrite
assert_contains stderr "needs the function 'prod'"

trusted lib/round.m ''
trusted lib/a/round.m 'addpath lib'
trusted lib/+a/round.m "addpath(genpath('lib'));"
trusted lib/private/round.m "addpath(genpath('lib'));"
trusted @other/round.m ''
assert_contains stdout '~isobject(x)'

project lib/round.m ''
echo 'addpath lib' >p/unrelated.m
rewrite
assert_contains stdout 'vectorized k'

guarded lib/round.m "addpath('/only/on/the/cluster');"
guarded lib/round.m "where = 'a'; where = 'lib'; addpath(where);"
guarded lib/round.m "if ~exist('where', 'var'), where = '.'; end; addpath(where);"
guarded lib/round.m "cellfun(@addpath, {'lib'});"
guarded lib/round.m "eval('addpath lib');"
guarded lib/round.m 'pkg load statistics'
guarded lib/round.m "addpath(getenv('LIBRARY'));"

# A function in another file is inlined only if it is sure to be the one that is called.
mkdir -p q/lib
printf 'function y = half(x)\ny = x / 2;\nend\n' >q/half.m
printf "addpath lib\nfor k = 1:20\n  r(k) = half(k);\nend\n" >q/main.m
whet apply q/main.m --passes vectorize >inlined 2>&1
assert_contains inlined 'r(k) = k / 2;'
cp q/half.m q/lib
whet apply q/main.m --passes vectorize >inlined 2>&1
assert_lacks inlined 'vectorized k'

# The guard picks the array code for the engine's own functions, and else the loop.
sed 's/^ *k = (1:/disp fast; &/' stdout >p/f.m
mkdir -p p/methods/@double
cp p/lib/round.m p/methods/@double
for library in . lib methods; do
    run env -C p LIBRARY=$library octave-cli -q main.m
    assert_equal "$(xargs <stdout)" "$([[ $library != . ]] || echo -n 'fast ')5050"
done
