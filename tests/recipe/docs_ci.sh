#!/bin/bash
# The worked examples in the documentation, run as they stand but for a shorter search.
. "$(dirname "$0")/../support/lib.sh"

# blocks LANGUAGE PAGE: the page's code in that language.
blocks() {
    awk -v opening="\`\`\`$1" '/^```/ { inside = $0 == opening; next } inside' "$ROOT/docs/$2"
}

cp "$ROOT/examples/levels/smooth.c" .
blocks lua levels.md >own.lua
blocks sh levels.md | sed 's/--budget 10/--budget 0.2/' >levels.sh
PATH=$(dirname "$WHET"):$PATH run bash -e levels.sh

# Whether a variant wins depends on the machine's load; what whet then delivers does not.
if [[ -e whet-out/src/smooth.c ]]; then
    assert_same again.c whet-out/src/smooth.c
else
    assert_same again.c smooth.c
fi
assert_contains edited-out/result.json swap_first
assert_contains own-out/result.json smooth.tiled
assert_contains tiled.c '* 0.5'
assert_contains tiled.c 'by 32'

blocks lua own-passes.md >mine.lua
run whet apply "$HERE/data/kernels.c" --recipe mine.lua --passes unroll-two -o unrolled.c
assert_contains stderr 'keep its output'
assert_contains unrolled.c 'A[i][at + 1]'
