# shellcheck shell=bash
# No pass may change what the programs in data/ print. They are full of loops that invite a wrong
# rewrite.

# try_every_pass PROGRAM: the program is in the current folder, where PASS_PROGRAM is left.
try_every_pass() {
    local program=$1 passes pass result
    run whet passes
    mapfile -t passes < <(cut -d ' ' -f 1 stdout)
    record_output "$program" expected
    for pass in "${passes[@]}"; do
        result=${pass//-/_}_$program
        run whet apply "$program" --passes "$pass" --threads 2 -o "$result"
        cmp -s "$program" "$result" || assert_prints "$result" expected
    done
}

# assert_fired PROGRAM PASS...: after try_every_pass.
assert_fired() {
    local pass
    for pass in "${@:2}"; do
        [[ -f ${pass}_$1 ]] || fail "there is no pass $pass"
        ! cmp -s "$1" "${pass}_$1" || fail "$pass did not fire in $1"
    done
}
