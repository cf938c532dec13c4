#!/bin/bash
# On a full disk --in-place changes no file unless the patch is saved, and then all files or none.
. "$(dirname "$0")/disk.sh"

program
cp p.c original.c

# No room for the results: the source stays.
fill_disk 8
assert_full optimize p.c --in-place -o "$DISK/out" --store trials.db
assert_same p.c original.c

# No room for the source: the patch is there.
rm "$DISK/filling"
cp p.c "$DISK"
ln -sf "$DISK/p.c" p.c
fill_disk
assert_full optimize p.c --in-place
assert_contains stderr 'no file was changed in place'
assert_same p.c original.c
assert_json whet-out/result.json '.changed and (.in_place | not)'
assert_contains whet-out/changes.patch 'whet:'

# Room for the copy of the original, but not for the longer text.
changed=$(stat -c %y "$DISK/p.c")
fill_disk 4
assert_full whet apply p.c --passes 'unroll(factor=64)' --in-place
assert_same p.c original.c
assert_equal "$(stat -c %y "$DISK/p.c")" "$changed"
