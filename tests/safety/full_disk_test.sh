#!/bin/bash
# Every write of whet's own names the disk that is full, and leaves what was there.
. "$(dirname "$0")/disk.sh"

echo 'int main(void) { return 0; }' >idle.c
program
run optimize idle.c -o "$DISK/out"
echo kept >"$DISK/old.c"
cp -r "$DISK/out" before
fill_disk

assert_full whet apply idle.c -o "$DISK/old.c"
assert_equal "$(cat "$DISK/old.c")" kept
assert_full whet apply p.c --passes unroll --print-after all --print-to "$DISK/steps"
assert_full whet plan idle.c -o "$DISK/plan.lua"
assert_full whet profile idle.c --save --project "$DISK/whet.ini"
assert_full whet paths idle.c -o "$DISK/idle.paths"
assert_full whet bundle idle.c -o "$DISK/idle.whet"
assert_full whet events --load "$ROOT/tests/formats/data/version1/run.events" --save "$DISK/run.events"
assert_full optimize idle.c -o "$DISK/out" --cc false
assert_full optimize p.c --store "$DISK/trials.db"
TMPDIR=$DISK assert_full whet profile idle.c

# Room for some of the results, but not for all.
echo 'int main(void) { return 0 * 1; }' >other.c
fill_disk 8
assert_full optimize other.c -o "$DISK/out"
diff -r before "$DISK/out"
fill_disk

to_disk() {
    "$@" >"$DISK/printed"
}
assert_full to_disk whet --version
assert_full to_disk whet manual

# A disk can also run out of inodes.
rm "$DISK/filling"
touch "$DISK"/{1..200} 2>/dev/null || true
assert_full whet apply idle.c -o "$DISK/new.c"
assert_full optimize p.c --store "$DISK/other.db"
