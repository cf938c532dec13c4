#!/bin/bash
# The store works on a file system without locks, also after kill -9 in a transaction.
. "$(dirname "$0")/../support/lib.sh"

cc -shared -fPIC "$HERE/data/no_locks.c" -o no_locks.so -ldl
cp "$HERE"/data/{columns.c,order.lua} .
export ASAN_OPTIONS=$ASAN_OPTIONS:verify_asan_link_order=0
without_locks() {
    LD_PRELOAD=$SCRATCH/no_locks.so whet "$@"
}

run without_locks tune columns.c --flags -O1 --recipe order.lua --trials 2
mkdir whet-out/trials.db.lock
run without_locks trials --json
assert_json stdout '.trials | length == 2'
[[ ! -e whet-out/trials.db.lock ]] || fail "the lock was left"
