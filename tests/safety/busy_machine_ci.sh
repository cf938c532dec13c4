#!/bin/bash
# On a busy machine whet says so, and a large gain still wins.
. "$(dirname "$0")/verdicts.sh"

spinners=()
trap 'kill "${spinners[@]}"; clean_up' EXIT
for _ in $(seq "$(nproc --all)"); do
    timeout 300 sh -c 'while :; do :; done' &
    spinners+=($!)
done

stepper '#define FAST(x) (x)' 'step(), step(), step(), step();'
hurry -O1
assert_json stdout '.verdict == "faster" and .machine_load > 0.25'
assert_json stdout 'any(.caveats[]; startswith("the machine was busy"))'
