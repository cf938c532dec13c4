#!/bin/bash
# The README's patch applies, gives the same results, is up to date by its own digests, and reverts.
. "$(dirname "$0")/../support/lib.sh"
need patch

mkdir examples && cp "$ROOT/examples/columns.c" examples
# shellcheck disable=SC2016 # the backquotes are Markdown's
sed -n '/^```diff/,/^```$/p' "$ROOT/README.md" | run patch -p1
run whet check
assert_contains stdout '1 tuned region is up to date'
assert_same_behaviour "$ROOT/examples/columns.c" examples/columns.c -O2
run whet revert
assert_same examples/columns.c "$ROOT/examples/columns.c"
