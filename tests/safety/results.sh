# shellcheck shell=bash
# Sourced in place of start.sh by a scenario about the results folder.
# shellcheck source=start.sh
. "${BASH_SOURCE[0]%/*}/start.sh"

# A job on it takes a moment and changes nothing.
echo 'int main(void) { return 0; }' >idle.c

# refused MESSAGE ARGUMENT...: whet fails with the message and changes no file. It must do so before
# its first build, which would fail with another.
refused() {
    local before
    before=$(fingerprint)
    run_status 1 whet "${@:2}" --cc false
    assert_contains stderr "$1"
    assert_equal "$(fingerprint)" "$before"
}

fingerprint() {
    find . -type f ! -name stdout ! -name stderr -exec sha256sum {} + | sort
}
