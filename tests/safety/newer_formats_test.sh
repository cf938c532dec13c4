#!/bin/bash
# No command writes to a file of a newer version.
. "$(dirname "$0")/results.sh"
need sqlite3 zstd
samples=$ROOT/tests/formats/data/version1

printf '[whet]\nversion=2\nfiles=p.c\n' >whet.ini
refused 'version 2' profile idle.c --save
rm whet.ini

mkdir old
echo '{"version": 2, "nests": [], "files": []}' >old/result.json
refused 'result.json has version 2' optimize idle.c -o old

# Also if the ledger vouches for it, or the ledger itself is newer.
run optimize idle.c -o out
cp -r out ledger
sed -i '1s/1$/2/' ledger/.whet-files
refused '.whet-files has version 2' optimize idle.c -o ledger
cp old/result.json out
(cd out && sha256sum result.json >>.whet-files)
refused 'result.json has version 2' optimize idle.c -o out

cp "$samples/trials.db" .
sqlite3 trials.db 'PRAGMA user_version = 2'
refused 'version 2' optimize idle.c --store trials.db

mkdir -p feedback/fdo
echo '{"format": "whet-fdo", "version": 2}' >feedback/fdo/profile.json
refused 'version 2' fdo idle.c -o feedback
refused 'version 2' optimize idle.c --fdo -o feedback

printf '\xef\xbb\xbfwhet.version(2)\r\n' >newer.lua
refused 'version 2' plan idle.c -o newer.lua

echo '{"version": 3}' >bundle.json
tar --zstd -cf newer.whet bundle.json
refused 'version 3' bundle idle.c -o newer.whet

# kept FILE ARGUMENT...
kept() {
    cp "$1" before
    run_status 1 whet "${@:2}"
    assert_contains stderr "$1 has version ${VERSION:-2}"
    assert_same "$1" before
}
jq '.version = 2' "$samples/paths.json" >paths.json
kept paths.json paths idle.c -o paths.json
jq '.version = 2' "$samples/model.json" >model.json
kept model.json explain --calibrate -o model.json
LC_ALL=C sed '1s/1$/3/' "$samples/run.events" >run.events
VERSION=3 kept run.events events --load "$samples/run.events" --save run.events
