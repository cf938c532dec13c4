#!/bin/bash
# Files that version 1 of each format stored still open, and those that are cut short or newer get a
# message. data/version1 was written by whet, and must stay as it is.
. "$(dirname "$0")/../support/lib.sh"
need sqlite3 zstd
samples=$HERE/data/version1
cp "$samples"/* .
echo 'R = A(1:2:n) + B(1:n);' >sum.m

run whet trials trials.db --json
assert_json stdout '.trials | length == 3 and any(.speedup > 1)'

run whet apply columns.c --flags -O1 --recipe recipe.lua --profile profile.json -o rewritten.c
assert_contains rewritten.c 'whet:'

run whet paths columns.c -k 2 --merge paths.json --no-run --json
assert_json stdout '.routines[] | select(.name == "sweep") | .loops[2].iterations == 16 * 512 * 512'

run whet events --load run.events --json
assert_json stdout '.duration_ms >= 20 and any(.regions[]; .kind == "wait")'
assert_json stdout 'all(.regions[].series; .control == 0) and any(.regions[].series; ."page-faults" > 0)'
run whet events --load "$HERE/data/version2/run.events" --json
assert_json stdout 'any(.regions[]; .kind == "control")'

run whet explain sum.m --model model.json --json
assert_json stdout '.statements[0].chain == [{"slice": "A"}, {"block": ["plus"]}]'

if [[ $(uname -m) == x86_64 ]]; then
    run whet tune columns.whet --trials 1 -o from-bundle --json
    assert_json stdout '.nests[0] | .not_replayed == null and (.trials | length) == 1'
fi

# The old project file, recipe and store together; and a script finds every key that it knew.
run whet tune --recipe recipe.lua --store trials.db --trials 2
keys='[paths | map(if type == "number" then 0 else . end) | select(index("settings") == null)] | unique'
run jq -cn --slurpfile old result.json --slurpfile new whet-out/result.json \
    "(\$old[0] | $keys) - (\$new[0] | $keys) | map(select(length == 1 or (.[0] == \"nests\" and length == 3)))"
assert_equal "$(cat stdout)" '[]'
run whet trials trials.db --json
assert_json stdout '.trials | length == 5'

# refused FILE MESSAGE ARGUMENT...: whet fails with the message, and leaves the file as it is.
refused() {
    cp "$1" before
    run_status 1 whet "${@:3}"
    assert_contains stderr "$2"
    assert_same "$1" before
    cp "$samples/$1" .
}

# both FILE MESSAGE_IF_NEWER MESSAGE_IF_SHORT ARGUMENT...: the file has been made newer.
both() {
    refused "$1" "$2" "${@:4}"
    truncate -s $(($(stat -c %s "$1") * 2 / 3)) "$1"
    refused "$1" "$3" "${@:4}"
}

sqlite3 trials.db 'PRAGMA user_version = 2'
both trials.db 'version 2' malformed trials trials.db
sed -i 's/whet.version(1)/whet.version(2)/' recipe.lua
both recipe.lua 'version 2' recipe.lua: apply columns.c --recipe recipe.lua
sed -i -E 's/("version": ?)1/\12/' paths.json profile.json model.json
both paths.json 'version 2' paths.json paths columns.c -k 2 --merge paths.json --no-run
both profile.json 'newer version' profile.json apply columns.c --recipe recipe.lua --profile profile.json
both model.json version model.json explain sum.m --model model.json
LC_ALL=C sed -i '1s/1$/3/' run.events
both run.events version damaged events --load run.events
sed -i 's/version=1/version=2/' whet.ini
refused whet.ini 'version 2' optimize

mkdir unpacked
tar -tf columns.whet >listing
tar -C unpacked -xf columns.whet
sed -i -E 's/("version": ?)1/\13/' unpacked/bundle.json
mapfile -t entries < <(grep -v SHA256SUMS listing)
(cd unpacked && sha256sum "${entries[@]}" >SHA256SUMS)
tar -C unpacked --zstd -cf columns.whet -T listing
both columns.whet 'version 3' damaged tune columns.whet
