#!/bin/bash
# A file that comes in the way during the job is kept, and so are the job's results.
. "$(dirname "$0")/results.sh"

run optimize idle.c
mkdir ../tmp
TMPDIR=$SCRATCH/tmp "$WHET" optimize idle.c --check 'sleep 1' >../summary 2>../errors &
wait_until 60 compgen -G '../tmp/whet-*' >/dev/null || fail "the job did not start" ../errors
kill -STOP $!
echo '-- my own work' >>whet-out/recipe.lua
kill -CONT $!
wait $! && fail "the job did not tell that its results are elsewhere"
assert_contains ../errors 'recipe.lua that was edited after whet wrote it, so the results are in whet-out/whet-out'
assert_contains ../summary whet-out/whet-out/report.html
assert_contains whet-out/recipe.lua 'my own work'
assert_json whet-out/whet-out/result.json '.version == 1'
