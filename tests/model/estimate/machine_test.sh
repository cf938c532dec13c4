#!/bin/bash
# `whet analyze --machine` gives the times that the documented model gives when worked out on paper.
. "$(dirname "$0")/../../support/lib.sh"

cp "$HERE/data/loops.c" .

# estimate ROUTINE OPTION...: leaves the routine's estimates in the file `result`.
estimate() {
    run whet analyze loops.c --json --routine "$@"
    jq '.estimates[0] + (.estimates[0].machines | INDEX("\(.name) \(.processors)"))' stdout >result
}

estimate independent --machine --size n=640
assert_json result '.sizes == [{name: "n", value: 640, origin: "given"}]'
assert_json result '."scalar 1".before == {serial_time: 2560, parallel_time: 2560, speedup: 1, efficiency: 1}'
assert_json result '."vector 1".before.parallel_time == 20 + 10 * 8 * 4'
assert_json result '."multiprocessor 16".before.parallel_time == 100 + 40 * 4'
assert_json result '."multiprocessor null".before | .parallel_time == 104 and .efficiency == null'
assert_json result '."vector-multiprocessor 4".before.parallel_time == 100 + 20 + 3 * 8 * 4'
assert_json result '.machines[-1].name == "host"'

estimate recurrence --trips 13=499
assert_json result '.sizes == [{name: "n", value: 500, origin: "from trip counts"}]'
assert_json result '[.machines[].before.speedup] | unique == [1]'

estimate triangle --machine
assert_json result '.sizes == [{name: "n", value: 100, origin: "assumed"}]'
assert_json result '."scalar 1".before.serial_time - (100 + 2 * 4950) | fabs < 50'

estimate independent --profile
assert_json result '.sizes == [{name: "n", value: 960, origin: "from trip counts"}]'

estimate mixed --size n=1001 --passes distribute
assert_json result '."multiprocessor null" | .before.speedup == 1 and .after.parallel_time == 4000 + 111'

estimate columns --size n=1000 --passes 'interchange'
assert_json result '.machines[-1] | .before.serial_time > 2 * .after.serial_time'

estimate columns --size n=1000 --passes 'tile(size=32),unroll(factor=4)'
assert_json result '."scalar 1" | .after.serial_time / .before.serial_time | 0.5 < . and . < 1.2'

printf '\xef\xbb\xbf[format]\r\nversion=1\r\n[mine]\r\nProcessors = 5, unlimited # two\r\nmemory = 3\r\nfork = 0\r\n' >mine.ini
estimate independent --machine-file mine.ini
assert_json result '."mine 5".before == {serial_time: 800, parallel_time: 160, speedup: 5, efficiency: 1}'
run whet analyze loops.c --machine-file mine.ini --processors 10 --size rows=3
assert_matches stdout '^  mine +10 +800 +80 +10.00 +100%$'
assert_contains stderr "no loop's bounds depend on 'rows'"

# refused TEXT MESSAGE
refused() {
    printf '%b' "$1" >bad.ini
    run_status 1 whet analyze loops.c --machine-file bad.ini
    assert_contains stderr "$2"
}
refused '[mine]\n' 'version = 1'
refused '[format]\nversion=1\n' 'describes no machine'
refused '[format]\nversion=1\n[mine]\nmemroy=1\n' "did you mean 'memory'?"
refused '[format]\nversion=1\n[mine]\nvector_length=0\n' 'vector_length takes a number from 1'
refused '[format]\nversion=1\n[mine]\nprocessors=many\n' "not 'many'"
run_status 2 whet analyze loops.c --size n
run_status 2 whet analyze loops.c --trips x=3
run_status 2 whet analyze loops.c --processors 0
