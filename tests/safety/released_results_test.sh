#!/bin/bash
# A results folder of the first release, which has no ledger, can be used again and loses nothing.
. "$(dirname "$0")/results.sh"

cp -r "$HERE/data/released" out
echo '-- my own work' >>out/recipe.lua
refused 'recipe.lua that whet did not write' optimize idle.c -o out

cp "$HERE/data/released/recipe.lua" out
echo '/* my own work */' >>out/src/p.c
run optimize idle.c -o out
assert_json out/result.json '.changed == false'
assert_same out/previous.patch "$HERE/data/released/changes.patch"
assert_contains out/earlier/src/p.c 'my own work'
assert_equal "$(ls out/src)" ''
run optimize idle.c -o out
[[ ! -e out/earlier-2 ]] || fail "whet did not know its own files"
