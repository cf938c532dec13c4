#!/bin/bash
# The planner offers the passes that remove repeated work, and its plans with them are right.
. "$(dirname "$0")/../support/lib.sh"

cp "$HERE/data/repeated.c" .
run whet plan repeated.c -o plan.lua
record_output repeated.c expected.txt

settings=()
for pair in ring:interior wave:lookup relax:residual hash:reciprocals draw:whole; do
    nest=$(grep -o "${pair%:*}_[0-9]\+" plan.lua)
    plan=$(sed -n "/name = \"$nest\"/,/^end)/p" plan.lua | grep -o "plan == \"${pair#*:}[^\"]*" | head -n 1)
    settings+=(--set "$nest.plan=${plan#*\"}")
done
run whet apply repeated.c --recipe plan.lua "${settings[@]}" -o planned.c
for summary in 'peeled the borders' 'tabulated a value' 'the reciprocal of by' truncated 'computed error'; do
    assert_contains stderr "$summary"
done
assert_prints planned.c expected.txt
