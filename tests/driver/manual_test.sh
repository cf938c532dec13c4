#!/bin/bash
# The pass reference is what the table says.
. "$(dirname "$0")/../support/lib.sh"

run whet passes --markdown
cmp -s stdout "$ROOT/docs/passes.md" ||
    fail 'docs/passes.md is out of date; run: build/whet passes --markdown >docs/passes.md'
run whet passes tile
assert_contains stdout 'Before:'
run_status 2 whet passes tiel
assert_contains stderr "did you mean 'tile'?"
