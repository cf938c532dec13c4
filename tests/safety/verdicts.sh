# shellcheck shell=bash
# Sourced by the scenarios about verdicts, in place of start.sh.
# shellcheck source=start.sh
. "${BASH_SOURCE[0]%/*}/start.sh"

cp "$HERE/data/slow.h" "$HERE/data/faster.lua" .

# hurry FLAGS ARGUMENT...: tunes p.c by faster.lua. The result is in stdout, as JSON, with the tuned
# nest alone.
hurry() {
    run whet tune p.c --recipe faster.lua --json -o "$(mktemp -d -p "$SCRATCH")" --flags "$@"
    jq '.nests |= map(select(.name))' stdout >tuned
    mv tuned stdout
}
