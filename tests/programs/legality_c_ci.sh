#!/bin/bash
# Every pass on the C traps. One nest among them has nothing in the way.
. "$(dirname "$0")/../support/lib.sh"
# shellcheck source=every_pass.sh
. "$HERE/every_pass.sh"

cp "$HERE/data/legality.c" .
try_every_pass legality.c
assert_fired legality.c tile interchange unroll
