#!/bin/bash
# With hardware counters: instructions are the clock, and their total agrees with perf stat.
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need_events
need perf

# shellcheck disable=SC2016 # awk's program
program=(awk 'BEGIN { for (i = 0; i < 3e6; i++) sum += i * i }')
perf stat -x, -o perf.csv -e instructions:u "${program[@]}" 2>/dev/null || true
theirs=$(awk -F, '/instructions/ { sum += $1 } END { printf "%.0f", sum }' perf.csv 2>/dev/null || echo 0)
((theirs > 0)) || skip "perf stat counts no instructions: this machine has no hardware counters"
whet events --clock instructions -- true >/dev/null 2>why.txt ||
    skip "the counters cannot take samples: $(tail -n 1 why.txt)"

run whet events --json --user-only --rate 1000 -e branches -- "${program[@]}"
assert_json stdout '.clock == "instructions" and .samples > 0 and .totals.branches > 0'
assert_json stdout "(.warnings | length > 0) or (.totals.instructions / $theirs - 1 | fabs) < 0.02"
