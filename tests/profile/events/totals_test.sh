#!/bin/bash
# Page faults agree with perf stat.
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need_events
need perf

program=(dd if=/dev/zero of=/dev/null bs=64M count=1 status=none)
perf stat -x, -o perf.csv -e page-faults:u true 2>why.txt || skip "perf stat fails: $(head -n 1 why.txt)"
run whet events --json -- "${program[@]}"
event=page-faults$(jq -r 'if .kernel then "" else ":u" end' stdout)
perf stat -x, -o perf.csv -e "$event" "${program[@]}"
theirs=$(awk -F, '/page-faults/ { print $1 }' perf.csv)
# The layout of the address space moves a few faults from run to run.
assert_json stdout ".totals[\"page-faults\"] - $theirs | fabs <= 0.02 * $theirs + 16"
