# shellcheck shell=bash
# Sourced first by every scenario. It moves to a scratch folder, stops at the first command that
# fails, and defines the assertions that docs/testing.md lists.

set -Eeuo pipefail

HERE=$(realpath "$(dirname "$0")")
ROOT=$(realpath "${BASH_SOURCE[0]%/*}/../..")
WHET=$(realpath "${WHET:-$ROOT/build/whet}")
SCRATCH=$(mktemp -d -t whet-test.XXXXXX)
export HERE ROOT WHET SCRATCH

export XDG_CACHE_HOME=$SCRATCH/.cache XDG_DATA_HOME=$SCRATCH/.data XDG_STATE_HOME=$SCRATCH/.state
export LC_ALL=C.UTF-8 NO_COLOR=1 OMP_WAIT_POLICY=passive
# Build settings and offers are found by timing, so only their own scenarios look for them.
export WHET_PATCH_ONLY=1
# A sanitizer's report must not pass for an expected exit status of 1.
export ASAN_OPTIONS=exitcode=99:intercept_tls_get_addr=0 # see tests/CMakeLists.txt
export UBSAN_OPTIONS=exitcode=99:print_stacktrace=1
# A scenario that runs make must not join the jobs of `make test`.
unset MAKEFLAGS MFLAGS MAKELEVEL

# A scenario that sets its own EXIT trap calls this last.
clean_up() {
    cd /
    if [[ -n ${KEEP:-} ]]; then
        echo "kept $SCRATCH" >&2
    else
        rm -rf "$SCRATCH"
    fi
}
trap clean_up EXIT
trap 'echo "FAIL: ${BASH_SOURCE[0]}:$LINENO: status $? from: $BASH_COMMAND" >&2' ERR
cd "$SCRATCH"

whet() {
    "$WHET" "$@"
}

# fail MESSAGE [FILE...]: ends the test, and shows how the files begin.
fail() {
    echo "FAIL: ${CONTEXT:-$0:${BASH_LINENO[-2]}}: $1" >&2
    shift
    (($# == 0)) || head -v -n 200 -- "$@" >&2
    exit 1
}

skip() {
    echo "SKIP: $1"
    exit 77
}

# need PROGRAM...: skips the test unless all are installed.
need() {
    local program
    for program; do
        command -v "$program" >/dev/null || skip "$program is not installed"
    done
}

# run_status STATUS COMMAND...: the command must exit so. It writes the files stdout and stderr.
run_status() {
    local wanted=$1 status=0
    shift
    "$@" >stdout 2>stderr || status=$?
    ((status == wanted)) || fail "status $status, not $wanted, from: $*" stdout stderr
}

run() {
    run_status 0 "$@"
}

# wait_until SECONDS COMMAND...
wait_until() {
    local end=$((SECONDS + $1))
    until "${@:2}"; do
        ((SECONDS < end)) || return 1
        sleep 0.1
    done
}

# assert_contains FILE TEXT
assert_contains() {
    grep -qaF -e "$2" -- "$1" || fail "$1 does not contain '$2'" "$1"
}

# assert_lacks FILE TEXT
assert_lacks() {
    [[ -r $1 ]] || fail "there is no $1"
    ! grep -qaF -e "$2" -- "$1" || fail "$1 contains '$2'" "$1"
}

# assert_matches FILE EXTENDED_REGEX
assert_matches() {
    grep -qaE -e "$2" -- "$1" || fail "no line of $1 matches '$2'" "$1"
}

# assert_equal ACTUAL EXPECTED
assert_equal() {
    [[ $1 == "$2" ]] || fail "got '$1', expected '$2'"
}

# assert_same FILE FILE
assert_same() {
    diff -au -- "$1" "$2" >&2 || fail "$1 and $2 differ"
}

# assert_json FILE JQ_FILTER: the filter must give true.
assert_json() {
    [[ $(jq "$2" <"$1") == true ]] || fail "not true of $1: $2" "$1"
}

# shellcheck source=behaviour.sh
. "$ROOT/tests/support/behaviour.sh"
