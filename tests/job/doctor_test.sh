#!/bin/bash
# whet doctor finds what is there, and says how to get what is not.
. "$(dirname "$0")/../support/lib.sh"

run whet doctor --json
assert_json stdout '.ready and (.findings[] | select(.name == "libclang") | .found)'
run_status 1 env PATH=/nowhere "$WHET" doctor
assert_matches stdout 'MISSING +cc .*install the package gcc'
assert_matches stdout 'missing +gfortran '
run_status 1 env TMPDIR=/nowhere "$WHET" doctor
assert_matches stdout 'MISSING +TMPDIR '
