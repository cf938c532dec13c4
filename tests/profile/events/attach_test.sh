#!/bin/bash
# Attaching sees a process's threads and children, and leaves it running.
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need_events
build_phases phases -O2

WHET_MARKS=started ./phases 20000 thread &
busy=$!
trap 'kill $busy 2>/dev/null || true; clean_up' EXIT
until [[ -s started ]]; do sleep 0.01; done

sees_thread() {
    run whet events --json --pid $busy --seconds 0.3
    assert_json stdout 'any(.regions[]; .kind == "vector" and .symbols[0].name == "vector")'
    assert_json stdout '.command == "./phases 20000 thread"'
}
attempt sees_thread
run_status 2 whet events --pid $busy -e minor-faults,major-faults --per-run 1
assert_contains stderr 'need several runs'
run kill $busy
wait $busy || true
run_status 1 whet events --pid $busy
assert_contains stderr "cannot attach to process $busy"

# A command that whet started does not outlive --seconds.
run whet events --json --seconds 0.1 -- sleep 500
assert_json stdout '.duration_ms >= 100 and .duration_ms < 400000'
