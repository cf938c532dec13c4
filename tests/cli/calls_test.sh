#!/bin/bash
# Help, usage errors, odd arguments and write errors, which all commands share.
. "$(dirname "$0")/../support/lib.sh"

run whet --version
assert_matches stdout '^whet [0-9]+\.[0-9]+\.[0-9]+$'
run whet --help
commands=$(sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p' stdout)
assert_contains stdout '  apply '
whet manual >whet.1
for command in $commands; do
    run whet "$command" --help
    assert_contains stdout "Usage: whet $command"
    assert_matches stdout "^  .*whet $command"
    assert_contains whet.1 ".SS whet $command"
done

run_status 2 whet
run_status 2 whet aply
assert_contains stderr "did you mean 'apply'?"
run_status 2 whet apply a.c --pases tile
assert_contains stderr "did you mean '--passes'?"
run_status 2 whet apply
assert_contains stderr 'missing FILE'
run_status 2 whet apply a.c b.c
run_status 2 whet apply a.c -o
run_status 2 whet apply a.c --threads 1.5
assert_contains stderr 'from 1 to 4096'
run_status 2 whet apply a.c --flags "'-O2"
run_status 1 whet apply missing.c

for name in 'größe.c' $'caf\xe9.c' -dash.c; do
    echo 'int x;' >"./$name"
    LC_ALL=C run whet apply -o "out-$name" --json -- "$name"
    assert_same "./$name" "out-$name"
    assert_json stdout '.changed == false'
done

status=0
whet passes >/dev/full 2>stderr || status=$?
assert_equal "$status" 1
assert_contains stderr 'cannot write to standard output'

whet manual --bash >completion.bash
completions() {
    bash -c '. completion.bash; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)); _whet; echo "${COMPREPLY[*]}"' \
        - "$WHET" "$@"
}
assert_equal "$(completions app)" apply
assert_equal "$(completions apply a.c --bis)" --bisect
assert_equal "$(completions apply a.c --passes intercha)" interchange
