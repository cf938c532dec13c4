#!/bin/bash
# A bundle is tuned in another folder, with another compiler, without the original tree.
. "$(dirname "$0")/../support/lib.sh"
need clang-19 zstd

mkdir -p home/include away
cd home
sed 's/^static double grid.*/#include "grid.h"/' "$HERE/data/columns.c" >'cölumns.c'
echo 'static double grid[1024][1024];' >include/grid.h
echo 'not needed' >notes.txt
sed 's/routine = "sweep"/&, share = 0.75/' "$HERE/data/order.lua" >order.lua
run whet bundle 'cölumns.c' --flags "-O1 -I$PWD/include" --recipe order.lua -o ../away/grid.whet
cd ../away
rm -r ../home
tar -tf grid.whet >listing
assert_contains listing 'captured/0.0.in'
assert_lacks listing notes.txt

run whet tune grid.whet --cc clang-19 --set sweep.size=512 --json
assert_json stdout '.changed and .nests[0].not_replayed == null'
assert_json stdout '.nests[0].share == 0.75'
assert_contains whet-out/changes.patch 'for (int i = 0; i < n; i++)'
run whet trials
assert_contains stdout 'clang version'

# repack NAME TAR_OPTION...
repack() {
    tar -C unpacked --zstd -cPf "$1" "${@:2}" --no-recursion -T listing
}

head -c 2000 grid.whet >short.whet
run_status 1 whet tune short.whet
assert_contains stderr 'damaged'
mkdir unpacked
tar -C unpacked -xf grid.whet
repack leaves.whet --transform 's|^recipe.lua|../escaped.lua|'
run_status 1 whet tune leaves.whet
assert_contains stderr "'../escaped.lua' leaves its folder"
echo '-- changed' >>unpacked/recipe.lua
repack changed.whet
run_status 1 whet tune changed.whet
assert_contains stderr 'do not match its checksums'
ln -sf ../listing unpacked/recipe.lua
repack linked.whet
run_status 1 whet tune linked.whet
assert_contains stderr 'not a plain file'
