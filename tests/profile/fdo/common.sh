# shellcheck shell=bash
# What the scenarios of feedback share.
. "$(dirname "$0")/../../support/lib.sh"

# build_as_told JSON FLAG...: runs the command that a result gives, which must not warn.
build_as_told() {
    run bash -c "$(jq -r .command "$1") -Wall -Werror \"\$@\"" - "${@:2}"
    assert_equal "$(cat stderr)" ''
}

# counters GCDA: the arc counters, one a line, as gcc's own tool reads them.
counters() {
    gcov-dump -l "$1" | awk '/COUNTERS/ { on = /arcs/; next } /FUNCTION/ { on = 0 }
        on { for (i = 3; i <= NF; i++) print $i }'
}

# section_of ROUTINE OBJECT
section_of() {
    objdump -t "$2" | awk -v name="$1" '$NF == name { print $(NF - 2) }'
}
