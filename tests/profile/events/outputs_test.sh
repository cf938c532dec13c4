#!/bin/bash
# Every output, saved recordings, users' kinds, correlations, several runs, and lost records.
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need_events
need xmllint
build_phases '=a<b>"&' -O2 -s

run whet events --clock task-clock --save run.events --json --csv run.csv --svg run.svg \
    --trace run.trace --html run.html -- './=a<b>"&' 60 scalar touch sleep
mv stdout run.json
assert_json run.json '.version == 1 and [.marks[].name] == ["scalar", "allocate", "wait"]'
assert_json run.json 'any(.series[]; .name == "mix-loads" and .estimate)'
assert_contains run.csv '"copy (estimate)"'
assert_contains run.csv '"[=a<b>""&]"'
run xmllint --noout run.svg
assert_contains run.svg '<title>allocate, '
assert_contains run.html '<td>allocate</td>'
assert_contains run.html '<svg '
assert_lacks run.html 'a<b>'
assert_json run.trace '[.traceEvents[].ph] | unique == ["C", "M", "X", "b", "e"]'
assert_equal "$(jq '[.traceEvents[] | select(.ph == "X")] | length' run.trace)" \
    "$(jq '.regions | length' run.json)"

run whet events --load run.events --json
assert_same stdout run.json
run whet events --load run.events --correlate page-faults,scalar
assert_matches stdout '^scalar +\|.*█.*\| [0-9.]+%$'
assert_matches stdout ' -0\.[0-9]+  correlation of page-faults and scalar'

printf '\357\273\277kind("idle", function(region)\r\n  return region.kind == "wait"\r\nend)\r\n' >kinds.lua
run whet events --load run.events --json --kinds kinds.lua --kind 'math=scalar > 0.5 and ms > 0'
assert_order stdout math allocate idle
run_status 1 whet events --load run.events --kind 'odd=page_fault > 1'
assert_contains stderr "there is no series 'page_fault'; there are allocator,"
assert_contains stdout 'top symbols'
run_status 1 whet events --load run.events --correlate cpu,kernal
assert_contains stderr "did you mean 'kernel'?"
run_status 2 whet events --load run.events --svg run.events

run whet events --json -e minor-faults,major-faults --per-run 1 -- sh -c 'echo ran >>runs; cat runs'
assert_equal "$(grep -cx ran stderr)" 2
assert_json stdout '[.series[] | select(.name | test("m..or-faults")).run] == [1, 2]'
assert_json stdout '.totals["minor-faults"] > 0'
[[ ! -e runs ]]
run whet events --unconfined -- sh -c 'echo ran >>runs'
assert_contains runs ran

# The program stops whet for a while, so that the smallest buffer overflows.
# A confined one could start nothing meanwhile, since whet answers its file calls.
# shellcheck disable=SC2016 # the inner shell expands them
run whet events --unconfined --clock task-clock --json --buffer-pages 1 -- \
    sh -c 'kill -STOP $PPID; "$0" 200 scalar; kill -CONT $PPID; sleep 0.3; "$0" 100 scalar' './=a<b>"&'
assert_json stdout '.lost > 0'
assert_contains stderr 'records were lost'

run_status 1 whet events --json -- sh -c 'exit 3'
assert_contains stderr 'sh exited with status 3'
assert_json stdout '.regions | length > 0'
run_status 1 whet events -- ./missing
assert_contains stderr 'cannot start ./missing: No such file'
run_status 2 whet events -e page-fault -- true
assert_contains stderr "did you mean 'page-faults'?"
