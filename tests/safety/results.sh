# shellcheck shell=bash
# Sourced in place of start.sh by a scenario about the results folder.
# shellcheck source=start.sh
. "${BASH_SOURCE[0]%/*}/start.sh"

# A job on it takes a moment and changes nothing.
echo 'int main(void) { return 0; }' >idle.c

# refused MESSAGE ARGUMENT...: whet fails with the message, before it has compiled or changed a file.
refused() {
    local before
    printf '#!/bin/sh\ntouch "%s/compiled"\nexit 1\n' "$SCRATCH" >../tattling-cc
    chmod +x ../tattling-cc
    before=$(fingerprint)
    run_status 1 whet "${@:2}" --cc "$SCRATCH/tattling-cc"
    assert_contains stderr "$1"
    assert_lacks stderr tattling
    [[ ! -e ../compiled ]] || fail "the refusal came after the work had begun"
    assert_equal "$(fingerprint)" "$before"
}

fingerprint() {
    find . -type f ! -name stdout ! -name stderr -exec sha256sum {} + | sort
}
