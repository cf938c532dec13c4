#!/bin/bash
# clang takes the sample profile without a warning, and lays the code out by it.
. "$(dirname "$0")/common.sh"
need clang
cp "$HERE/data/sorter.c" .

whet fdo sorter.c --cc clang --flags -O2 --args '1000 128' --train '15000000 0' --frequency 20000 \
    --budget 0 --json >result.json
assert_json result.json '.compiler == "clang" and .samples >= 50 and .errors.inconsistent > 0'
assert_matches whet-out/fdo/samples.prof '^right:[1-9][0-9]*:[1-9]'
assert_matches whet-out/fdo/samples.prof '^ [0-9.]+: next:[1-9]'
build_as_told result.json -o profiled
assert_equal "$(./profiled 1000 128)" "$(cc sorter.c -o plain && ./plain 1000 128)"
run bash -c "$(jq -r .command result.json) -c -o sorter.o"
assert_matches <(section_of right sorter.o) '^\.text\.hot'
assert_lacks <(section_of left sorter.o) hot
