#!/bin/bash
# --in-place changes the file itself, which keeps its links, owner, mode and extended attributes.
. "$(dirname "$0")/start.sh"
need setfattr patch

program
cp p.c ../original.c
ln p.c q.c
chmod 604 p.c
((EUID != 0)) || chown nobody p.c
setfattr -n user.origin -v thesis p.c || skip "this file system has no extended attributes"
describe() {
    stat -c '%i %h %U %G %a' p.c
    getfattr -d p.c
}
before=$(describe)

run optimize p.c --in-place
assert_json whet-out/result.json '.changed and .in_place'
assert_same q.c whet-out/src/p.c
assert_equal "$(describe)" "$before"
patch -s -R -o undone p.c whet-out/changes.patch
assert_same undone ../original.c

sed 's/$/\r/; 1s/^/\xef\xbb\xbf/' ../original.c >p.c
run whet apply p.c --passes 'unroll(factor=2)' --in-place
assert_contains q.c 'whet:'
assert_equal "$(describe)" "$before"
assert_equal "$(echo *.c*)" 'p.c q.c'
