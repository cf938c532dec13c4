#!/bin/bash
# The commands beside optimize keep the user's files too.
. "$(dirname "$0")/results.sh"

# A project file keeps its comments and links, and another program's file is not one.
printf '# For the large case.\r\n[whet]\r\nversion=1\r\n# Overnight.\r\nbudget=7\r\nargs=old\r\n' >shared.ini
ln -s shared.ini whet.ini
run whet profile idle.c --save
assert_equal "$(grep . shared.ini | tr -d '\r' | paste -sd '|')" \
    '# For the large case.|[whet]|version=1|# Overnight.|budget=7|files=idle.c'
printf '[solver]\nsteps=9\n' >solver.ini
refused 'must start with the lines [whet]' profile idle.c --save --project solver.ini

# An output goes through a link or into a pipe, and never over an input.
ln -s real.paths link.paths
touch real.paths
run whet paths idle.c -o link.paths
assert_json real.paths '.runs == 1'
mkfifo pipe
timeout 60 cat pipe >piped &
run whet paths idle.c -o pipe
wait $!
assert_json piped '.runs == 1'
echo 7 >input.txt
run_status 2 whet plan idle.c --stdin input.txt -o input.txt
assert_equal "$(cat input.txt)" 7
echo mine >idle.whet.part
run whet bundle idle.c -o idle.whet
assert_equal "$(cat idle.whet.part)" mine

# Files that whet names itself.
program
print=(whet apply p.c --print-after all --print-to steps --passes)
run "${print[@]}" 'unroll(factor=2)'
run "${print[@]}" 'unroll(factor=4)'
echo '/* my own work */' >>steps/01-unroll-p.c
run_status 1 "${print[@]}" 'unroll(factor=2)'
assert_contains steps/01-unroll-p.c 'my own work'
mkdir fdo
echo mine >fdo/idle.gcda
refused 'idle.gcda that whet did not write' fdo idle.c -o .

# Which profiles gcc wants shows only at the end.
run whet fdo p.c --collect exact --budget 0
cp p.c q.c
echo mine >whet-out/fdo/q.gcda
run whet fdo q.c --collect exact --budget 0
assert_contains stderr 'q.gcda that whet did not write, so the profile is in whet-out/fdo-2'
assert_equal "$(cat whet-out/fdo/q.gcda)" mine
run whet fdo --verify whet-out/fdo-2
assert_contains stdout whet-out/fdo-2
