#!/bin/bash
# Random programs with every kind of jump, against a count of their full traces.
. "$(dirname "$0")/../../support/lib.sh"
. "$HERE/random.sh"
need lua5.4 gfortran

check_random c 1 1
check_random c 2 16
check_random f90 3 5 --slabs
