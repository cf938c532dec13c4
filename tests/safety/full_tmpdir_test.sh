#!/bin/bash
# A full TMPDIR is an error that names the disk, not a verdict on the program.
. "$(dirname "$0")/start.sh"

unshare -Urm true || skip "this machine has no user namespaces"
program
mkdir ../disk
# shellcheck disable=SC2016 # the inner shell expands them
run_status 1 unshare -Urm sh -c 'mount -t tmpfs -o size=3m tmpfs "$1" &&
    TMPDIR=$1 "$2" optimize --budget 2 --trials 1 p.c' sh "$SCRATCH/disk" "$WHET"
assert_contains stderr "$SCRATCH/disk"
assert_contains stderr full
assert_lacks stdout 'does not run it'
