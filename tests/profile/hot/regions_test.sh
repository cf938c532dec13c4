#!/bin/bash
# Time is shown for the region that a rewrite could shorten, and a region has one entry in a result.
. "$(dirname "$0")/../../support/lib.sh"
cp "$HERE/data/regions.c" .

run whet profile regions.c --flags -O1 --no-trips --json
assert_json stdout '[.nests[] | {(.routine): .}] | add | .series.share > 0.08 and
    .calls_helper.share < .series.share and .calls_helper.inclusive_share >= .series.share'
assert_json stdout '[.nests[] | select(.routine == "three_trips") | .line] == [22]'
assert_json stdout 'any(.elsewhere[]; (.name | test("qsort.* in sorts")) and .share > 0.05)'
assert_json stdout 'all(.nests[]; .routine != "main" or .share < 0.05)'

echo 'whet.version(1) whet.nest({ routine = "main", line = 43 }, function(nest) end)' >idle.lua
run whet tune regions.c --flags -O1 --recipe idle.lua
assert_matches stdout '^ +(9[0-9]|100)\.[0-9]%  regions.c:43-48 in main'
assert_contains stdout 'in nests and libraries that it holds or calls'
