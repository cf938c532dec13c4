#!/bin/bash
# whet plan and whet tune, the project file, and --in-place through a link.
. "$(dirname "$0")/../support/lib.sh"

mkdir real
cp "$HERE/data/columns.c" real/
chmod 640 real/columns.c
ln -s real/columns.c columns.c

run whet plan columns.c --flags '-O1 -DUNUSED="a b"' --save -o planned.lua
assert_contains planned.lua 'routine = "add_index"'
assert_contains whet.ini 'flags=-O1 -DUNUSED="a b"'
sed -i 's/$/\r/; 1s/^/\xef\xbb\xbf/' whet.ini

cat >own.lua <<'END'
whet.version(1)
whet.nest({ name = "sum", file = "columns.c", routine = "add_index", line = 11 }, function(nest)
  nest:apply("interchange")
end)
END
run whet tune --recipe own.lua --budget 1 --in-place --json
assert_json stdout '.in_place and .nests[0].name == "sum" and .nests[0].changed'
assert_same real/columns.c whet-out/src/real/columns.c
assert_equal "$(stat -c %a real/columns.c) $(readlink columns.c)" '640 real/columns.c'
! cmp -s columns.c "$HERE/data/columns.c" || fail "the file did not change"

printf '[whet]\nversion=2\n' >whet.ini
run_status 1 whet profile
assert_contains stderr 'version 2'
printf '[whet]\nversion=1\nfiles=columns.c\nin-place=true\n' >whet.ini
run_status 1 whet optimize
assert_contains stderr 'is not a setting'
