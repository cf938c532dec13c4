#!/bin/bash
# A nest is replayed although the rest of its file calls routines of other files.
. "$(dirname "$0")/../support/lib.sh"

echo 'int elsewhere(void);
int from_header(void) { return elsewhere(); }' >calls.h
echo 'int elsewhere(void) { return 1; }' >other.c
{ echo '#include "calls.h"'; cat "$HERE/data/columns.c"; } >columns.c
run whet tune columns.c other.c --flags -O1 --recipe "$HERE/data/order.lua" --trials 1 --json
assert_json stdout '.nests[] | select(.name) | .not_replayed == null and .trials[0].end == "measured"'
