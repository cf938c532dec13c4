#!/bin/bash
# A program that does not build or run, or a usage error, gets a message that names the cause.
. "$(dirname "$0")/../support/lib.sh"
mkdir temporary
export TMPDIR=$PWD/temporary

# fails STATUS TEXT ARGUMENT...
fails() {
    run_status "$1" whet optimize "${@:3}"
    assert_contains stderr "$2"
}

echo 'int main(void) { return missing; }' >broken.c
echo 'int main(void) { return 0; }' >fine.c
printf '#include <stdio.h>\nint main(void) { puts("no input"); return 3; }\n' >failing.c
printf '#include <unistd.h>\nint main(void) { pause(); }\n' >hanging.c

fails 1 'broken.c:1:' broken.c
fails 1 'cannot read absent.c' absent.c
fails 1 'no-such-compiler' fine.c --cc no-such-compiler
fails 1 'status 3' failing.c
assert_contains stderr 'no input'
fails 1 'absent.txt' fine.c --stdin absent.txt
fails 1 'matches --compare absent.txt' fine.c --compare absent.txt
fails 1 'fails --check' fine.c --check 'grep PASSED'
fails 1 'last words' --build 'echo last words; false' --run true
fails 1 'time limit' --build 'sleep 300' --run true --timeout 0.5
fails 1 'compiled no C' --build true --run true
fails 2 'go together' --build make
fails 2 'not both' fine.c --build make --run ./app
fails 2 "program's files"
[[ ! -e whet-out ]] || fail "a failed job left results"

mkdir -p mine/src
echo precious >mine/src/fine.c
fails 1 'did not write' fine.c -o mine
fails 1 'Not a directory' fine.c -o fine.c/out
assert_contains mine/src/fine.c precious

# An interrupt while the program runs leaves neither it nor the scratch folder.
"$WHET" optimize --build 'cc hanging.c' --run "echo \$\$ >/proc/$$/cwd/started; exec ./a.out" 2>stderr &
until [[ -s started ]]; do sleep 0.05; done
kill -TERM $!
wait $! && fail "an interrupted job succeeded"
assert_contains stderr interrupted
! kill -0 "$(cat started)" 2>/dev/null || fail "the program still runs"
assert_equal "$(ls temporary)" ''
