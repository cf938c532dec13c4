#!/bin/bash
# `whet events` beside perf: the cost of sampling at 10 kHz, the totals, and the memory. With
# MINUTES=10 it also watches a program that mostly sleeps for that long.
set -euo pipefail
here=$(realpath "$(dirname "$0")")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
cc -O2 "$here/work.c" -o work

events=task-clock,page-faults,context-switches
ours=("$WHET" events --json --clock task-clock -e "$events")
theirs=(perf record -o perf.data -q -B -N -c 100000 -e "{$events}:S")
TIMEFORMAT='%R %U %S'
for ((round = 0; round < ${ROUNDS:-21}; round++)); do
    { time ./work 25 plain.own; } 2>>plain.whole
    { time "${ours[@]}" -- ./work 25 whet.own >/dev/null; } 2>>whet.whole
    { time "${theirs[@]}" -- ./work 25 perf.own; } 2>>perf.whole
done

median() {
    sort -g | awk '{ values[NR] = $1 } END { print values[int((NR + 1) / 2)] }'
}
echo "medians, in seconds: program, whole command, processor time of all"
for tool in plain whet perf; do
    printf '%-6s %.3f %.3f %.3f\n' $tool "$(median <$tool.own)" "$(median <$tool.whole)" \
        "$(awk '{ print $2 + $3 }' $tool.whole | median)"
done
paste whet.own perf.own | awk '{ print $1 / $3 }' | sort -g | awk '{ ratios[NR] = $1 } END {
    printf "program under whet over program under perf, quartiles: %.3f %.3f %.3f\n",
        ratios[int(NR / 4) + 1], ratios[int(NR / 2) + 1], ratios[int(3 * NR / 4) + 1] }'

# perf stat attaches to the program that whet runs, so both count the same run. The program starts
# once perf says on its control pipe that it is counting.
mkfifo control ack pid go
# shellcheck disable=SC2016 # the inner shell expands it
"${ours[@]}" -- sh -c 'echo $$ >pid; read -r _ <go; exec ./work 150 total.own' >totals.json &
perf stat -x, -o totals.csv -e $events -D -1 --control fifo:control,ack -p "$(<pid)" 2>/dev/null &
echo enable >control
read -r _ <ack
echo >go
wait
echo "totals of one run: whet, perf stat"
for event in ${events//,/ }; do
    echo "$event $(jq ".totals[\"$event\"]" totals.json)" \
        "$(awk -F, -v event="$event" 'index($3, event) == 1 { print $1 }' totals.csv)"
done

if [[ -n ${MINUTES:-} ]]; then
    for seconds in $((6 * MINUTES)) $((60 * MINUTES)); do
        command time -f "peak memory over $seconds s: %M kB" \
            "${ours[@]}" --seconds $seconds -- ./work 100000000 long.own 300000 | jq -c '{samples, bin_ms, regions: (.regions | length)}'
    done
fi
