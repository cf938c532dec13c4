#!/bin/bash
# Known phases get their kinds, in order, with no help from symbols or hardware counters.
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need_events

labels_phases() {
    run whet events --clock task-clock --json --csv bins.csv "$@" \
        25 memcpy scalar loop touch vector sleep fill integer
    assert_order stdout copy scalar copy allocate vector wait store scalar
    jq --rawfile csv bins.csv -f "$HERE/data/score.jq" stdout >share.json
    assert_json share.json '. >= 0.9'
}

build_phases plain -O2
build_phases stripped -O3 -march=native -fno-tree-vectorize -static -s
attempt labels_phases -- ./plain
assert_json stdout 'any(.regions[]; .kind == "copy" and .symbols[0].name == "loop_copy")'
assert_json stdout '[.regions[].start_ms][1:] == [.regions[].end_ms][:-1]'
attempt labels_phases -- ./stripped
attempt labels_phases --user-only -- ./stripped
attempt labels_phases --sample-each -- ./plain

follows_everything() {
    run whet events --clock task-clock --json -- sh -c './plain 40 generated child thread sine; true'
    assert_order stdout vector scalar vector scalar
    assert_json stdout 'any(.regions[]; .kind == "vector" and .symbols[0].name == "[generated code]")'
}
attempt follows_everything

# With a clock that is not time, a sample comes every so many counts.
run whet events --clock minor-faults --period 64 --json -- ./plain 30 touch
assert_json stdout '.clock == "minor-faults" and .samples > 0'
assert_json stdout '.samples * 64 <= .totals["minor-faults"]'
