#!/bin/bash
# Wrong calls and bad files, none of which needs perf_event_open.
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

run_status 2 whet events
assert_contains stderr 'give one of'
run_status 2 whet events --load a --rate 100
assert_contains stderr '--rate cannot change a saved recording'
run_status 2 whet events --correlate cpu -- true
run_status 2 whet events --mark-source cobol
run_status 1 whet events --kind 'a=cpu >' -- touch ran
assert_contains stderr '--kind a:1:'
echo 'while true do end' >endless.lua
run_status 1 whet events --kinds endless.lua -- touch ran
assert_contains stderr 'does not end'
echo 'io.open("ran", "w")' >outside.lua
run_status 1 whet events --kinds outside.lua -- touch ran
assert_contains stderr "global 'io'"
[[ ! -e ran ]] || fail "the command ran"

run_status 1 whet events --load endless.lua
assert_contains stderr "was not written by 'whet events --save'"
echo 'whet events recording, version 3' >new.events
run_status 1 whet events --load new.events
assert_contains stderr 'another version'
printf 'whet events recording, version 1\n%064d' 0 >short.events
run_status 1 whet events --load short.events
assert_contains stderr 'damaged or cut short'
