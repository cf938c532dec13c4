#!/bin/bash
# Each operation of compiled loops gives Octave's class, size and bits, for all pairs of values.
. "$(dirname "$0")/../../support/lib.sh"
# shellcheck source=operations.sh
. "$HERE/operations.sh"

need octave-cli
check_operations "${STRIDE:-10}" -O2
