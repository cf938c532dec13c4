# shellcheck shell=bash
# What the scenarios of `whet events` share.
. "$(dirname "${BASH_SOURCE[0]}")/../../support/lib.sh"

need_events() {
    whet events --list >offer.txt 2>&1 || skip "$(head -n 1 offer.txt)"
}

# build_phases OUTPUT FLAG...
build_phases() {
    whet events --mark-source c >whet_mark.h
    cc -I. "$HERE/data/phases.c" -pthread -o "$@" -lm
}

# assert_order FILE KIND...: these kinds come in this order, perhaps with others between.
assert_order() {
    local file=$1 pattern
    shift
    printf -v pattern '.*<%s>' "$@"
    jq -r '[.regions[] | "<\(.kind)>"] | add' "$file" >order.txt
    assert_matches order.txt "$pattern"
}

# attempt FUNCTION ARGUMENT...: a host can stall a virtual machine for longer than a phase lasts, so
# a check on time gets three runs.
attempt() {
    local _
    for _ in 1 2; do
        ("$@") 2>/dev/null &
        if wait $!; then
            return
        fi
    done
    "$@"
}
