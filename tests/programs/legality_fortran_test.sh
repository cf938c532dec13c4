#!/bin/bash
# Every pass on the Fortran traps. One nest among them has nothing in the way.
. "$(dirname "$0")/../support/lib.sh"
# shellcheck source=every_pass.sh
. "$HERE/every_pass.sh"

cp "$HERE/data/legality.f" .
try_every_pass legality.f
assert_fired legality.f tile interchange unroll
