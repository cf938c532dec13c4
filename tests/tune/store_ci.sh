#!/bin/bash
# The result store: resuming after a kill, sharing, warm starts, export, and stores of other kinds.
. "$(dirname "$0")/../support/lib.sh"
need sqlite3

cp "$HERE/data/columns.c" "$HERE/data/order.lua" .
mkdir scratch
tune=("$WHET" tune columns.c --cc "$PWD/stalling-cc" --flags -O1 --recipe order.lua --store trials.db --json)

stored() {
    whet trials trials.db --json | jq '.trials | length'
}

# The compiler stops at the search's second variant, so that the kill comes midway.
cat >stalling-cc <<END
#!/bin/sh
case \$* in *driver.c.o*)
    echo >>"\$TMPDIR/replays"
    [ -e "$PWD/killed" ] || [ "\$(wc -l <"\$TMPDIR/replays")" -lt 3 ] || exec sleep 300
esac
exec cc "\$@"
END
chmod +x stalling-cc
TMPDIR=$PWD/scratch "${tune[@]}" --args '4 512' >/dev/null 2>stderr &
until (($(cat scratch/whet-*/tmp/replays 2>/dev/null | wc -l) >= 3)); do
    kill -0 $! || fail "whet ended too soon" stderr
    sleep 0.05
done
kill -KILL $!
wait $! 2>/dev/null || true
touch killed
before=$(stored)
run "${tune[@]}" --args '4 512'
assert_contains stderr "resuming after $before trials"
assert_json stdout '.nests[0].trials | length == 8 and (map(.settings) | unique | length) == 8'
assert_equal "$(stored)" 8

# Two runs at other sizes share the store, and each starts from the defaults and the earlier winner.
winner=$(whet trials trials.db --json | jq -r '.trials | map(select(.speedup)) | max_by(.speedup).settings')
"${tune[@]}" --args '4 400' --trials 2 -o other >other.json 2>/dev/null &
run "${tune[@]}" --args '4 450' --trials 2
wait $!
for result in stdout other.json; do
    assert_equal "$(jq -r '.nests[0].trials[1].settings | to_entries | map("\(.key)=\(.value)") | join(" ")' $result)" "$winner"
done
assert_equal "$(stored)" 12

sqlite3 trials.db "UPDATE studies SET nest = '=1+2, \"x\"' WHERE id = 1"
run whet trials trials.db
assert_matches stdout '^"time","file","nest","settings","outcome","seconds","speedup"'
assert_contains stdout ",\"'=1+2, \"\"x\"\"\","

sqlite3 trials.db 'PRAGMA user_version = 2'
run_status 1 whet trials trials.db
assert_contains stderr 'has version 2'
run_status 1 whet tune columns.c --args '1 8' --recipe order.lua --store order.lua
assert_contains stderr 'not a database'
assert_same order.lua "$HERE/data/order.lua"
