#!/bin/bash
# whet optimize from a file as users save it to a patch, a recipe and reports that all agree.
. "$(dirname "$0")/../support/lib.sh"
need git patch

mkdir -p 'tree/my códe'
cd tree
file='my códe/columns.c'
{ printf '\xef\xbb\xbf/* caf\xe9 */\n' && cat "$HERE/data/columns.c"; } | sed 's/$/\r/' >"$file"
cp "$file" ../original.c
whet optimize "$file" --flags -O1 --trials 2 -o ../out >../summary
assert_equal "$(find . -type f)" "./$file"
assert_same "$file" ../original.c
cd ..

assert_matches summary 'add_index: [0-9.]+x faster$'
assert_contains summary '95% interval'
assert_contains summary "$file:12-14 in add_index"
assert_contains summary 'after # ticks'
assert_json out/result.json '.version == 1 and .changed and .nests[0].speedup.ratio > 1'
assert_json out/result.json ".files == [\"$file\"] and .nests[0].share > 0.5"
assert_contains out/report.html '&lt;b&gt;marked&lt;/b&gt; &amp; kept'
assert_lacks out/report.html '<b>marked'
assert_json out/result.json '.nests[0].work | .operations / (1024 * 1024) | . >= 1 and . <= 4'
assert_json out/result.json '.nests[0].work.bytes >= 4 * 1024 * 1024 and .roofs.reads[0].rate > 0'
iconv -f UTF-8 -t UTF-8 out/report.html >/dev/null
! grep -qav $'\r$' "out/src/$file" || fail "a line lost its CR" "out/src/$file"

cp -r tree by-git
(cd by-git && git init -q . && git apply --whitespace=nowarn ../out/changes.patch)
assert_same "by-git/$file" "out/src/$file"
cp -r tree by-patch
patch -s -d by-patch -p1 <out/changes.patch
assert_same "by-patch/$file" "out/src/$file"
(cd tree && run whet apply "$file" --flags -O1 --recipe ../out/recipe.lua -o ../again.c)
assert_same again.c "out/src/$file"

# whet leaves its own code alone, and keeps the way back.
cp -r out again
(cd by-patch && run whet optimize "$file" --flags -O1 --trials 2 -o ../again)
assert_json again/result.json '.changed == false and any(.nests[]; .reason | test("whet wrote"))'
assert_same again/previous.patch out/changes.patch

# A later job with nothing to gain leaves no stale source behind.
echo 'int main(void) { return 0; }' >empty.c
run whet optimize empty.c -o out
assert_contains stdout 'No change'
assert_json out/result.json '.changed == false and .files == []'
assert_equal "$(ls out/src)$(cat out/changes.patch)" ''
